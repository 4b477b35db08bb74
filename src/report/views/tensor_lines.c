/* The tensor cores' rates, beside what they should be. */
#include "catalog/tensor.h"
#include "report/views/parts.h"

void gv_page_tensor_rates(gv_page *page, const json_t *device)
{
    json_t *table = NULL;
    for (gv_tensor_format format = 0; format < GV_TENSOR_FORMATS; format++) {
        const char *name = gv_tensor_format_names[format];
        const json_t *figure =
            gv_json_get(device, gv_string_of("figures/tensor_%s_tflop_per_s", name).text);
        const json_t *record = json_object_get(gv_json_get(device, "measured/tensor"), name);
        if (!figure)
            continue;
        if (!table) {
            gv_page_heading(page, "Tensor cores, in dense TFLOP/s (int8: TOP/s)");
            table = gv_page_table(page, "lrrrr");
            gv_page_cells(table, "format", "measured", "at MHz", "peak at that clock",
                          "maker's figure", NULL);
        }
        gv_page_cells(table, name, gv_json_format_number(figure, "measured").text,
                      gv_format_number(gv_json_get_number(record, "clock_hz") / 1e6).text,
                      gv_json_format_number(figure, "expected").text,
                      gv_json_format_number(figure, "rated").text, NULL);
    }
    if (table)
        gv_page_paragraph(page, "This is the cores' ceiling on random data: a real matrix product "
                                "gets less. At the power limit the clock falls.");
}
