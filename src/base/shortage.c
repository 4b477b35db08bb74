#include "base/shortage.h"

#include <errno.h>
#include <stdatomic.h>

static atomic_size_t count;

void gv_shortage_note(void)
{
    count++;
}

void gv_shortage_note_errno(void)
{
    if (errno == ENOMEM)
        gv_shortage_note();
}

size_t gv_shortage_count(void)
{
    return count;
}

gv_status gv_shortage_check(void)
{
    return count > 0 ? gv_fail_memory() : GV_OK;
}
