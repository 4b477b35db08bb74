/* STANDIN_DEVICES="h100,tiny:name=Other:total_mem=1000" is two devices: each a recording in
 * tests/fixtures/devices, or a path to one, and then the values that differ from it. */
#include "standin.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static standin_device devices[STANDIN_MAX_DEVICES];
static int device_count;

static standin_setting *find(const standin_device *device, const char *name)
{
    for (size_t i = 0; i < device->setting_count; i++) {
        if (strcmp(device->settings[i].name, name) == 0)
            return (standin_setting *)&device->settings[i];
    }
    return NULL;
}

static void set(standin_device *device, int attribute, const char *name, const char *value)
{
    standin_setting *setting = find(device, name);
    if (!setting && device->setting_count == STANDIN_MAX_SETTINGS)
        abort();
    if (!setting) {
        setting = &device->settings[device->setting_count++];
        setting->attribute = attribute;
        snprintf(setting->name, sizeof setting->name, "%s", name);
    }
    snprintf(setting->value, sizeof setting->value, "%s", value ? value : "");
}

/* Rows are "id, name, value" with tabs between. A row "include, NAME" reads another recording. */
static void read_recording(standin_device *device, const char *name)
{
    char path[512], line[256];
    snprintf(path, sizeof path, strchr(name, '/') ? "%s" : "tests/fixtures/devices/%s.tsv", name);
    FILE *file = fopen(path, "re");
    if (!file) {
        perror(path);
        abort();
    }
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        const char *id = strsep(&rest, "\t"), *key = strsep(&rest, "\t\n");
        if (key && strcmp(id, "include") == 0)
            read_recording(device, key);
        else if (key && strcmp(id, "id") != 0)
            set(device, (int)strtol(id, NULL, 10), key, strsep(&rest, "\n"));
    }
    fclose(file);
}

static void read_devices(void)
{
    const char *given = getenv("STANDIN_DEVICES");
#ifdef STANDIN_NVML
    given = getenv("STANDIN_NVML_DEVICES") ? getenv("STANDIN_NVML_DEVICES") : given;
#endif
    char *copy = strdup(given ? given : "tiny"), *rest = copy, *description;
    while ((description = strsep(&rest, ",")) && *description &&
           device_count < STANDIN_MAX_DEVICES) {
        standin_device *device = &devices[device_count];
        device->ordinal = device_count++;
        read_recording(device, strsep(&description, ":"));
        for (char *value; (value = strsep(&description, ":"));) {
            const char *name = strsep(&value, "=");
            set(device, 0, name, value);
        }
    }
    free(copy);
}

standin_device *standin_device_at(int ordinal)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_devices);
    return ordinal >= 0 && ordinal < device_count ? &devices[ordinal] : NULL;
}

/* An empty value takes a recorded one away. */
const char *standin_text(const standin_device *device, const char *name, const char *otherwise)
{
    const standin_setting *setting = device ? find(device, name) : NULL;
    return setting && *setting->value ? setting->value : otherwise;
}

double standin_number(const standin_device *device, const char *name, double otherwise)
{
    const char *text = standin_text(device, name, NULL);
    return text ? strtod(text, NULL) : otherwise;
}
