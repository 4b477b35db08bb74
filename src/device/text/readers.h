/* The readers that gv_paste_read chooses among. Each takes a cleaned text and adds what it finds.
 */
#ifndef GV_DEVICE_TEXT_READERS_H
#define GV_DEVICE_TEXT_READERS_H

#include "device/text/form.h"

/* nvidia-smi on a Jetson adds this to the name, and knows little else. */
#define GV_JETSON_MARK "(nvgpu)"

gv_status gv_read_all_keys(const char *text, gv_inventory *inventory);
gv_status gv_read_smi_table(const char *text, gv_inventory *inventory);
gv_status gv_read_smi_csv(const char *text, gv_inventory *inventory);

/* Takes the text as it came, since cleaning could change its strings. *found is false if it has
 * no whole report; a failure then tells of JSON that may have been one. */
gv_status gv_read_report(const char *name, const char *text, gv_inventory *inventory, bool *found);

/* Appends a text of up to 256 KiB whole, and of a longer one the parts around telling phrases. */
void gv_excerpt(const char *text, gv_text *out);

/* Looks for the last words of a run that failed. Those of nvidia-smi count only without devices. */
void gv_read_failure(const char *text, gv_inventory *inventory);

/* Marks the run as failed, with a finding that explains the CUDA error `code`, unless it is 0. */
gv_finding *gv_record_failure(gv_inventory *inventory, int code);

/* Where in `text` the name of an NVIDIA product starts, or NULL. */
const char *gv_find_product_name(gv_span text);

/* Whether this is a GPU, and not a few words that happen to match a label. */
bool gv_device_is_credible(const gv_device *device);

/* Skips a line's first `words` words, and the quote or comment marks after them. */
gv_span gv_skip_prefix(gv_span line, size_t words);

/* The words that end before `start` on its line. */
size_t gv_prefix_words(gv_span line, const char *start);

/* The line that starts at `at`, without its newline. */
gv_span gv_line_at(const char *at);

#endif
