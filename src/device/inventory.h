/* The devices of one machine or one report, with what was noticed while reading them. */
#ifndef GV_DEVICE_INVENTORY_H
#define GV_DEVICE_INVENTORY_H

#include "device/device.h"

enum { GV_MAX_DEVICES = 1024 };

/* Starts as {0}. */
typedef struct gv_inventory {
    gv_device *devices;
    size_t count;
    const char *format;     /* "live", "json", "devicequery", "nvidia-smi-q", ... */
    size_t announced_count; /* an excerpt may show fewer than it announces; 0 if it does not say */
    bool failed_run;        /* the text is that of a run that failed, and a finding says why */
    int error_code;         /* of that run; 0 if it gives none */
    gv_findings findings;   /* their `device` is a device's GV_PROP_INDEX */
    /* Of a saved report that had faults or a reason to test again: {"created", "inconclusive",
     * "findings"}, each of those with the "health" and "identity" that its device had. Else NULL.
     */
    json_t *recorded;
} gv_inventory;

/* Appends a device with nothing known. Earlier pointers into `devices` become invalid. */
gv_status gv_inventory_add(gv_inventory *inventory, gv_device **device);
void gv_inventory_remove(gv_inventory *inventory, size_t position);
void gv_inventory_free(gv_inventory *inventory);

/* The same GPU by its UUID, or else by its PCI address, and never by its index; or NULL. */
gv_device *gv_inventory_match(const gv_inventory *inventory, const gv_device *device);

/* Adds to each device what `other` knows of the same GPU. */
void gv_inventory_enrich(gv_inventory *inventory, const gv_inventory *other);

/* Keeps only the device with that index, and its findings. False if there is none. */
bool gv_inventory_select(gv_inventory *inventory, int index);

json_t *gv_inventory_to_json(const gv_inventory *inventory, bool identifiers);

/* Adds "source", "devices" and the findings. `total` counts the devices before any was selected. */
gv_status gv_inventory_write(const gv_inventory *inventory, size_t total, bool identifiers,
                             json_t *report);

#endif
