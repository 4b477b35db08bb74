/* Jansson, with the two rules of our records: unknown is null, and text is printable UTF-8.
 * Setters accept NULL and getters accept anything, so a damaged report cannot crash a reader. */
#ifndef GV_BASE_JSON_H
#define GV_BASE_JSON_H

#include "base/text.h"
#include "base/units.h"

#include <jansson.h>

/* The "schema" of every report that this build writes, and the newest that it reads. */
enum { GV_REPORT_SCHEMA = 1 };

/* NULL becomes null; see gv_text_add_printable for the rest. */
json_t *gv_json_text(const char *string);

/* NaN and infinity become null. */
json_t *gv_json_number(double number);

void gv_json_set_text(json_t *object, const char *key, const char *string);
void gv_json_set_number(json_t *object, const char *key, double number);
void gv_json_set_integer(json_t *object, const char *key, int64_t integer);
void gv_json_set_bool(json_t *object, const char *key, bool value);

/* The object or array under `key`, added if it is not there. The parent owns it. */
json_t *gv_json_child_object(json_t *object, const char *key);
json_t *gv_json_child_array(json_t *object, const char *key);

/* Appends an empty object and returns it. The array owns it. */
json_t *gv_json_append_object(json_t *array);

const char *gv_json_get_text(const json_t *object, const char *key, const char *otherwise);
int64_t gv_json_get_integer(const json_t *object, const char *key, int64_t otherwise);
bool gv_json_get_bool(const json_t *object, const char *key);

/* NaN if unknown. */
double gv_json_get_number(const json_t *object, const char *key);

/* The number under `key`, as units.h writes it for people. */
gv_label gv_json_format_number(const json_t *object, const char *key);
gv_label gv_json_format_bytes(const json_t *object, const char *key);
gv_label gv_json_format_seconds(const json_t *object, const char *key);

/* Whether an array holds that string. */
bool gv_json_list_has(const json_t *list, const char *text);

/* Appends the value and a newline. `flags` are those of json_dumps. */
void gv_json_dump(const json_t *value, size_t flags, gv_text *out);

#endif
