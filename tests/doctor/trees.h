/* System trees for the doctor, made from a few lines of text:
 *     path=content     a file; "~" in the content is a line break and "^" a zero byte
 *     path+=content    more of one
 *     path>target      a link
 *     path/            a folder
 *     path%0660        a mode
 *     -path            takes a file or folder away */
#ifndef TEST_DOCTOR_TREES_H
#define TEST_DOCTOR_TREES_H

/* Healthy machines. */
extern const char tree_desktop[];   /* Ubuntu, an RTX 4090, driver 550, CUDA 12.4, gcc 13 */
extern const char tree_server[];    /* Rocky, two H100 on NVSwitch, driver 580, CUDA 13.0, Docker */
extern const char tree_container[]; /* a runtime image on an A100, with a newer compat libcuda */
extern const char tree_wsl[];       /* Ubuntu on WSL 2, CUDA 12.4 */

#define TREE_GPU "sys/bus/pci/devices/0000:01:00.0"
#define TREE_LIBS "usr/lib/x86_64-linux-gnu"
#define TREE_CUDA "usr/local/cuda-12.4"
#define TREE_ENV "proc/self/environ"
#define TREE_MODULES "lib/modules/6.8.0-45-generic"

/* Makes a new tree from `base` and then `changes`, and returns its folder. */
const char *tree_make(const char *base, const char *changes);

#endif
