/* Holds our declarations of the driver API against the toolkit's own, where there is one. */
#include "driver/cuda.h"
#include "support/test.h"

#if __has_include(<cuda.h>)
#define __CUDA_API_VERSION_INTERNAL /* declares every version of a symbol under its own name */
#include <cuda.h>

TEST(functions_have_the_toolkits_types)
{
#define NEEDED(member, symbol, parameters)                                                         \
    require(__builtin_types_compatible_p(__typeof__(&(symbol)), __typeof__((gv_cuda){0}.member)),  \
            "%s differs", #symbol);
#define OPTIONAL NEEDED
#include "driver/cuda_functions.def"
}

TEST(constants_have_the_toolkits_values)
{
#define COMPARE(ours, theirs, value) assert_int_equal(GV_CU_##ours, theirs);
    GV_CU_CONSTANTS(COMPARE)
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_have_the_toolkits_types),
        cmocka_unit_test(constants_have_the_toolkits_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
int main(void)
{
    print_message("skipped: there is no cuda.h\n");
    return 77;
}
#endif
