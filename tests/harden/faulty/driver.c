/* Chooses the driver call that fails under STANDIN_FAIL=?, and keeps the books of what the driver
 * has handed out. With FAULT_LASTS, every later call fails too, as when a GPU is lost. */
#include "site.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *taken_by, *returned_by;
    atomic_int held;
} books[] = {
    {"cuDevicePrimaryCtxRetain", "cuDevicePrimaryCtxRelease", 0},
    {"cuCtxCreate_v2", "cuCtxDestroy_v2", 0},
    {"cuCtxPushCurrent_v2", "cuCtxPopCurrent_v2", 0},
    {"cuModuleLoadData", "cuModuleUnload", 0},
    {"cuMemAlloc_v2", "cuMemFree_v2", 0},
    {"cuMemHostAlloc", "cuMemFreeHost", 0},
    {"cuStreamCreate", "cuStreamDestroy_v2", 0},
    {"cuEventCreate", "cuEventDestroy_v2", 0},
};
enum { CONTEXT_BOOKS = 3 };

/* Nothing in a context can be given back without entering it. */
static atomic_bool locked_out;

__attribute__((visibility("default"))) bool standin_choose(const char *function);

bool standin_choose(const char *function)
{
    /* One loop asks for every attribute, and each matters in its own way. */
    static _Thread_local unsigned in_a_row;
    in_a_row = strcmp(function, "cuDeviceGetAttribute") == 0 ? in_a_row + 1 : 0;
    bool fails = (getenv("FAULT_LASTS") && site_has_struck()) || site_strikes(function, in_a_row);
    if (fails && strcmp(function, "cuCtxPushCurrent_v2") == 0)
        locked_out = true;
    for (size_t i = 0; i < GV_COUNT(books); i++) {
        books[i].held += !fails && strcmp(function, books[i].taken_by) == 0;
        books[i].held -= strcmp(function, books[i].returned_by) == 0;
    }
    return fails;
}

__attribute__((destructor)) static void close_books(void)
{
    for (size_t i = 0; i < (locked_out ? CONTEXT_BOOKS : GV_COUNT(books)); i++) {
        if (books[i].held != 0)
            site_wrong("%d more of %s than of %s", books[i].held, books[i].taken_by,
                       books[i].returned_by);
    }
}
