/* A line for each getter of OpenCV's cuda::DeviceInfo. */
#include "device/text/form.h"

#include <math.h>

static void read_index(gv_reading *reading, const gv_line *line, gv_span value)
{
    (void)line;
    gv_reading_start_device(reading, gv_scan_value(value, GV_KIND_COUNT));
}

static void read_name(gv_reading *reading, const gv_line *line, gv_span value)
{
    if (reading->seen[GV_PROP_NAME])
        gv_reading_start_device(reading, NAN);
    gv_read_layout(reading, line, value);
}

static const gv_line lines[] = {
    {"CUDA Device Index:", "%n", {GV_PROP_INDEX}, .read = read_index},
    {"Device Name:", "%r", {GV_PROP_NAME}, .read = read_name},
    GV_LINE("Device Total Global Memory:", "%n", GV_PROP_MEMORY_BYTES),
    GV_LINE("Device Shared Memory Per Block:", "%n", GV_PROP_MAX_SHARED_MEMORY_PER_BLOCK),
    GV_LINE("Device Registers Per Block:", "%n", GV_PROP_MAX_REGISTERS_PER_BLOCK),
    GV_LINE("Device Warp Size:", "%n", GV_PROP_WARP_SIZE),
    GV_LINE("Device Memory Pitch:", "%n", GV_PROP_MAX_PITCH),
    GV_LINE("Maximum Threads Per Block:", "%n", GV_PROP_MAX_THREADS_PER_BLOCK),
    GV_LINE("Maximum Threads Dimension:", "[%n, %n, %n]", GV_PROP_MAX_BLOCK_DIM_X,
            GV_PROP_MAX_BLOCK_DIM_Y, GV_PROP_MAX_BLOCK_DIM_Z),
    GV_LINE("Maximum Grid Size:", "[%n, %n, %n]", GV_PROP_MAX_GRID_DIM_X, GV_PROP_MAX_GRID_DIM_Y,
            GV_PROP_MAX_GRID_DIM_Z),
    GV_LINE("Device Clock Rate:", "%n", GV_PROP_CLOCK_RATE),
    GV_LINE("Device Total Constant Memory:", "%n", GV_PROP_TOTAL_CONSTANT_MEMORY),
    GV_LINE("Device Major Version:", "%n", GV_PROP_COMPUTE_CAPABILITY_MAJOR),
    GV_LINE("Device Minor Version:", "%n", GV_PROP_COMPUTE_CAPABILITY_MINOR),
    GV_LINE("Device Texture Alignment:", "%n", GV_PROP_TEXTURE_ALIGNMENT),
    GV_LINE("Device Texture Pitch Alignment:", "%n", GV_PROP_TEXTURE_PITCH_ALIGNMENT),
    GV_LINE("Device Multi Processor Count:", "%n", GV_PROP_SM_COUNT),
    GV_LINE("Device Kernel Execution Timeout Enabled?:", "%t", GV_PROP_KERNEL_EXEC_TIMEOUT),
    GV_LINE("Device Integrated?:", "%t", GV_PROP_INTEGRATED),
    GV_LINE("Device Can Map Host Memory?:", "%t", GV_PROP_CAN_MAP_HOST_MEMORY),
    GV_LINE("Device Compute Mode:", "%n", GV_PROP_COMPUTE_MODE),
    GV_LINE("Device Maximum Texture 1D:", "%n", GV_PROP_MAXIMUM_TEXTURE1D_WIDTH),
    GV_LINE("Device Maximum Texture 1D Mipmap:", "%n", GV_PROP_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH),
    GV_LINE("Device Maximum Texture 1D Linear:", "%n", GV_PROP_MAXIMUM_TEXTURE1D_LINEAR_WIDTH),
    GV_LINE("Device Maximum Texture 2D:", "[%n, %n]", GV_PROP_MAXIMUM_TEXTURE2D_WIDTH,
            GV_PROP_MAXIMUM_TEXTURE2D_HEIGHT),
    GV_LINE("Device Maximum Texture 2D Mipmap:", "[%n, %n]",
            GV_PROP_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH, GV_PROP_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT),
    GV_LINE("Device Maximum Texture 2D Linear:", "[%n, %n, %n]",
            GV_PROP_MAXIMUM_TEXTURE2D_LINEAR_WIDTH, GV_PROP_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT,
            GV_PROP_MAXIMUM_TEXTURE2D_LINEAR_PITCH),
    GV_LINE("Device Maximum Texture 2D Gather:", "[%n, %n]", GV_PROP_MAXIMUM_TEXTURE2D_GATHER_WIDTH,
            GV_PROP_MAXIMUM_TEXTURE2D_GATHER_HEIGHT),
    GV_LINE("Device Maximum Texture 3D:", "[%n, %n, %n]", GV_PROP_MAXIMUM_TEXTURE3D_WIDTH,
            GV_PROP_MAXIMUM_TEXTURE3D_HEIGHT, GV_PROP_MAXIMUM_TEXTURE3D_DEPTH),
    GV_LINE("Device Maximum Texture Cubemap:", "%n", GV_PROP_MAXIMUM_TEXTURECUBEMAP_WIDTH),
    GV_LINE("Device Maximum Texture 1D Layered:", "[%n, %n]",
            GV_PROP_MAXIMUM_TEXTURE1D_LAYERED_WIDTH, GV_PROP_MAXIMUM_TEXTURE1D_LAYERED_LAYERS),
    GV_LINE("Device Maximum Texture 2D Layered:", "[%n, %n, %n]",
            GV_PROP_MAXIMUM_TEXTURE2D_LAYERED_WIDTH, GV_PROP_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT,
            GV_PROP_MAXIMUM_TEXTURE2D_LAYERED_LAYERS),
    GV_LINE("Device Maximum Texture Cubemap Layered:", "[%n, %n]",
            GV_PROP_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH,
            GV_PROP_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS),
    GV_LINE("Device Maximum Surface 1D:", "%n", GV_PROP_MAXIMUM_SURFACE1D_WIDTH),
    GV_LINE("Device Maximum Surface 2D:", "[%n, %n]", GV_PROP_MAXIMUM_SURFACE2D_WIDTH,
            GV_PROP_MAXIMUM_SURFACE2D_HEIGHT),
    GV_LINE("Device Maximum Surface 3D:", "[%n, %n, %n]", GV_PROP_MAXIMUM_SURFACE3D_WIDTH,
            GV_PROP_MAXIMUM_SURFACE3D_HEIGHT, GV_PROP_MAXIMUM_SURFACE3D_DEPTH),
    GV_LINE("Device Maximum Surface 1D Layered:", "[%n, %n]",
            GV_PROP_MAXIMUM_SURFACE1D_LAYERED_WIDTH, GV_PROP_MAXIMUM_SURFACE1D_LAYERED_LAYERS),
    GV_LINE("Device Maximum Surface 2D Layered:", "[%n, %n, %n]",
            GV_PROP_MAXIMUM_SURFACE2D_LAYERED_WIDTH, GV_PROP_MAXIMUM_SURFACE2D_LAYERED_HEIGHT,
            GV_PROP_MAXIMUM_SURFACE2D_LAYERED_LAYERS),
    GV_LINE("Device Maximum Surface Cubemap:", "%n", GV_PROP_MAXIMUM_SURFACECUBEMAP_WIDTH),
    GV_LINE("Device Maximum Surface Cubemap Layered:", "[%n, %n]",
            GV_PROP_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH,
            GV_PROP_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS),
    GV_LINE("Device Surface Alignment:", "%n", GV_PROP_SURFACE_ALIGNMENT),
    GV_LINE("Concurrent Kernels?:", "%t", GV_PROP_CONCURRENT_KERNELS),
    GV_LINE("ECC Enabled?:", "%t", GV_PROP_ECC_ENABLED),
    GV_LINE("Device PCI Bus ID:", "%n", GV_PROP_PCI_BUS_ID),
    GV_LINE("Device PCI Device ID:", "%n", GV_PROP_PCI_DEVICE_ID),
    GV_LINE("Device PCI Domain ID:", "%n", GV_PROP_PCI_DOMAIN_ID),
    GV_LINE("Device TCC Driver:", "%n", GV_PROP_TCC_DRIVER),
    GV_LINE("Device Async Engine Count:", "%n", GV_PROP_ASYNC_ENGINE_COUNT),
    GV_LINE("Device Unified Addressing?:", "%t", GV_PROP_UNIFIED_ADDRESSING),
    GV_LINE("Device Memory Clock Rate:", "%n", GV_PROP_MEMORY_CLOCK_RATE),
    GV_LINE("Device Memory Bus Width:", "%n", GV_PROP_GLOBAL_MEMORY_BUS_WIDTH),
    GV_LINE("Device L2 Cache Size:", "%n", GV_PROP_L2_CACHE_SIZE),
    GV_LINE("Device Maximum Threads Per Multi Processor:", "%n",
            GV_PROP_MAX_THREADS_PER_MULTIPROCESSOR),
    GV_LINE("Device Free Memory:", "%n", GV_PROP_FREE_MEMORY_BYTES),
    GV_LINE("Is Compatible?:", "%t", GV_PROP_RUNS_KERNELS),
};

static const gv_line other_lines[] = {
    {"CUDA Enabled Device Count:", .read = gv_read_announcement},
    GV_LINE("Device Registry Per Block:", "%n", GV_PROP_MAX_REGISTERS_PER_BLOCK),
    GV_LINE("Device Total Memory:", "%n", GV_PROP_MEMORY_BYTES),
};

const gv_form gv_form_opencv = {.name = "opencv",
                                .lines = lines,
                                .line_count = GV_COUNT(lines),
                                .other_lines = other_lines,
                                .other_line_count = GV_COUNT(other_lines)};

void gv_write_opencv(const gv_inventory *inventory, gv_text *out)
{
    gv_text_printf(out, "CUDA Enabled Device Count: %zu\n", inventory->count);
    for (size_t i = 0; i < inventory->count; i++)
        gv_form_write(&gv_form_opencv, &inventory->devices[i], "", 0, out);
}
