/* The reader of gpuvet's JSON. Seeds: tests/fixtures/pastes/json */
#include "paste_checks.h"

#include "device/text/readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    gv_inventory inventory = {0};
    gv_text text = {0};
    bool found;
    gv_decode(bytes, length, &text);
    gv_read_report("the input", gv_text_string(&text), &inventory, &found);
    /* Anything else would go on to the text readers, which have a target of their own. */
    if (found)
        check_paste(bytes, length);
    gv_inventory_free(&inventory);
    gv_text_free(&text);
    return 0;
}
