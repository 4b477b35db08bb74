/* The readers of pasted text. Seeds: tests/fixtures/pastes */
#include "paste_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    check_paste(bytes, length);
    return 0;
}
