/* What the readers of nvidia-smi's CSV, with a header and without, share. */
#ifndef GV_DEVICE_TEXT_SMI_CSV_H
#define GV_DEVICE_TEXT_SMI_CSV_H

#include "device/text/readers.h"

typedef struct gv_smi_column {
    const char *name;
    const char *unit; /* in the heading, and with "nounits" nowhere else */
    gv_property_id id;
} gv_smi_column;

/* NULL for a column that is not read. */
const gv_smi_column *gv_smi_column_named(gv_span name);

void gv_smi_read_cell(const gv_smi_column *column, const char *cell, gv_device *device,
                      gv_findings *notes);
gv_status gv_smi_add_row(gv_inventory *inventory, const gv_device *row);

/* Copies the text with a line for each row, and without thousands separators. */
void gv_smi_mend(const char *text, gv_text *out);

/* Reads rows that have no header. */
gv_status gv_read_smi_rows(const char *text, gv_inventory *inventory);

#endif
