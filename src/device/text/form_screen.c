/* The screen of `gpuvet info`. A line with only a label is the title of a group. */
#include "device/text/readers.h"

#include <string.h>

static void read_heading(gv_reading *reading, const gv_line *line, gv_span value)
{
    (void)line;
    /* A finding, "GPU 0: ...", and a host called gpu-1 are not headings. */
    if (gv_string_starts_with(reading->label.at, "GPU ") && value.at < value.end &&
        *value.at == ' ')
        gv_reading_start_device(reading, gv_reading_label_number(reading));
}

static const gv_line lines[] = {
    {.label = "Board"},
    GV_LINE("Name:", "%v", GV_PROP_NAME),
    GV_LINE("Architecture:", "%v", GV_PROP_ARCHITECTURE),
    GV_LINE("PCI id:", "%v", GV_PROP_PCI_ID),
    GV_LINE("Subsystem id:", "%v", GV_PROP_PCI_SUBSYSTEM_ID),
    GV_LINE("Part number:", "%v", GV_PROP_PART_NUMBER),
    GV_LINE("VBIOS:", "%v", GV_PROP_VBIOS_VERSION),
    GV_LINE("Integrated:", "%v", GV_PROP_INTEGRATED),
    GV_LINE("UUID:", "%v", GV_PROP_UUID),
    GV_LINE("Serial number:", "%v", GV_PROP_SERIAL),

    {.label = "Driver"},
    GV_LINE("Version:", "%v", GV_PROP_DRIVER_VERSION),
    GV_LINE("Newest CUDA:", "%v", GV_PROP_CUDA_DRIVER_VERSION),
    GV_LINE("CUDA runtime:", "%v", GV_PROP_CUDA_RUNTIME_VERSION),
    GV_LINE("Compute mode:", "%v", GV_PROP_COMPUTE_MODE),
    GV_LINE("Kernel time limit:", "%v", GV_PROP_KERNEL_EXEC_TIMEOUT),
    GV_LINE("MIG:", "%v", GV_PROP_MIG_ENABLED),
    GV_LINE("Virtualisation:", "%v", GV_PROP_VIRTUALIZATION),

    {.label = "Compute"},
    GV_LINE("Capability:", "%v", GV_PROP_CC),
    GV_LINE("SMs:", "%v", GV_PROP_SM_COUNT),
    GV_LINE("Cores:", "%v, %v an SM", GV_PROP_CUDA_CORES, GV_PROP_CORES_PER_SM),
    GV_LINE("Top clock:", "%v", GV_PROP_CLOCK_RATE),
    GV_LINE("Peak fp32:", "%v", GV_PROP_PEAK_FP32_GFLOPS),
    GV_LINE("Peak fp64:", "%v", GV_PROP_PEAK_FP64_GFLOPS),
    GV_LINE("Runs our probes:", "%v", GV_PROP_RUNS_KERNELS),
    GV_LINE("Runs our FFT:", "%v", GV_PROP_RUNS_FFT_KERNELS),

    {.label = "Memory"},
    GV_LINE("Size:", "%v", GV_PROP_MEMORY_BYTES),
    GV_LINE("Memory clock:", "%v", GV_PROP_MEMORY_CLOCK_RATE),
    GV_LINE("Bus width:", "%v", GV_PROP_GLOBAL_MEMORY_BUS_WIDTH),
    GV_LINE("Peak bandwidth:", "%v", GV_PROP_PEAK_BANDWIDTH_GBPS),
    GV_LINE("L2 cache:", "%v", GV_PROP_L2_CACHE_SIZE),

    {.label = "Launch limits"},
    GV_LINE("Threads:", "%v a block, %v an SM", GV_PROP_MAX_THREADS_PER_BLOCK,
            GV_PROP_MAX_THREADS_PER_MULTIPROCESSOR),
    GV_LINE("Registers:", "%v a block, %v an SM", GV_PROP_MAX_REGISTERS_PER_BLOCK,
            GV_PROP_MAX_REGISTERS_PER_MULTIPROCESSOR),
    GV_LINE("Shared memory:", "%v a block, %v an SM", GV_PROP_MAX_SHARED_MEMORY_PER_BLOCK,
            GV_PROP_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
    GV_LINE("Shared, opted in:", "%v a block", GV_PROP_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
    GV_LINE("Largest block:", "%v x %v x %v", GV_PROP_MAX_BLOCK_DIM_X, GV_PROP_MAX_BLOCK_DIM_Y,
            GV_PROP_MAX_BLOCK_DIM_Z),
    GV_LINE("Largest grid:", "%v x %v x %v", GV_PROP_MAX_GRID_DIM_X, GV_PROP_MAX_GRID_DIM_Y,
            GV_PROP_MAX_GRID_DIM_Z),

    {.label = "Links"},
    GV_LINE("PCI address:", "%v", GV_PROP_PCI_ADDRESS),
    GV_LINE("PCIe generation:", "%v now, %v at most", GV_PROP_PCIE_GENERATION,
            GV_PROP_PCIE_MAX_GENERATION),
    GV_LINE("PCIe lanes:", "%v now, %v at most", GV_PROP_PCIE_WIDTH, GV_PROP_PCIE_MAX_WIDTH),
    GV_LINE("NVLinks:", "%v active of %v", GV_PROP_NVLINK_ACTIVE, GV_PROP_NVLINK_COUNT),
    GV_LINE("Copy engines:", "%v", GV_PROP_ASYNC_ENGINE_COUNT),
    GV_LINE("Peer access to:", "%v", GV_PROP_PEER_ACCESS),

    {.label = "Now"},
    GV_LINE("Clocks:", "%v core, %v memory", GV_PROP_SM_CLOCK_MHZ, GV_PROP_MEMORY_CLOCK_MHZ),
    GV_LINE("Clock limited by:", "%v", GV_PROP_CLOCK_LIMITS),
    GV_LINE("Power:", "%v of %v", GV_PROP_POWER_WATTS, GV_PROP_POWER_LIMIT_WATTS),
    GV_LINE("Temperature:", "%v", GV_PROP_TEMPERATURE_C),
    GV_LINE("Utilisation:", "%v", GV_PROP_UTILIZATION_PERCENT),
    GV_LINE("Free memory:", "%v", GV_PROP_FREE_MEMORY_BYTES),
    GV_LINE("Other processes:", "%v compute, %v graphics", GV_PROP_COMPUTE_PROCESSES,
            GV_PROP_GRAPHICS_PROCESSES),

    {.label = "Health"},
    GV_LINE("ECC:", "%v", GV_PROP_ECC_ENABLED),
    GV_LINE("ECC errors:", "%v corrected, %v not", GV_PROP_ECC_CORRECTED, GV_PROP_ECC_UNCORRECTED),
    GV_LINE("Remapped rows:", "%v for corrected errors, %v for others",
            GV_PROP_REMAPPED_ROWS_CORRECTABLE, GV_PROP_REMAPPED_ROWS_UNCORRECTABLE),
    GV_LINE("Remap failed:", "%v", GV_PROP_REMAP_FAILED),
    GV_LINE("Retired pages:", "%v for corrected errors, %v for others",
            GV_PROP_RETIRED_PAGES_CORRECTABLE, GV_PROP_RETIRED_PAGES_UNCORRECTABLE),
};

static const gv_line heading = {"GPU #", .read = read_heading};

const gv_form gv_form_screen = {.name = "gpuvet",
                                .lines = lines,
                                .line_count = GV_COUNT(lines),
                                .other_lines = &heading,
                                .other_line_count = 1,
                                .strict = true,
                                .needs_heading = true};

/* The lines of --all are the property table itself. */
gv_status gv_read_all_keys(const char *text, gv_inventory *inventory)
{
    static const gv_line keys[] = {
#define TEXT(id, key, ...) GV_LINE(key ":", "%r", GV_PROP_##id),
#define NUMBER TEXT
#define ATTRIBUTE(number, id, key, ...) TEXT(id, key, )
#include "device/properties.def"
    };
    gv_form form = gv_form_screen;
    form.lines = keys;
    form.line_count = GV_COUNT(keys);
    return strstr(text, "vbios_version") ? gv_form_read(&form, text, inventory, NULL) : GV_OK;
}
