#include <gpuvet/status.h>

const char *gv_version(void)
{
    return GPUVET_VERSION;
}
