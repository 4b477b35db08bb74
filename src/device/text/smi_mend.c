/* Undoes what makes nvidia-smi's CSV no CSV: thousands separators and lost line ends. Both can be
 * told only because it puts a space after each of its own commas. */
#include "device/text/smi_csv.h"

#include <ctype.h>
#include <string.h>

static void copy_without_group_marks(gv_span text, gv_text *out)
{
    for (const char *at = text.at + 1; at < text.end; at++) {
        if (*at == ',' && isdigit((unsigned char)at[-1]) && strspn(at + 1, "0123456789") == 3) {
            gv_text_append(out, text.at, (size_t)(at - text.at));
            text.at = at + 1;
        }
    }
    gv_text_append(out, text.at, (size_t)(text.end - text.at));
}

typedef struct header {
    const char *end;
    size_t commas;
    const gv_smi_column *last;
    bool has_known_column;
} header;

/* The headings from `at` on: "name, memory.total [MiB]". */
static header take_header(const char *at)
{
    header taken = {0};
    for (;; at += strlen(", "), taken.commas++) {
        gv_span name = {at, at + strspn(at, "abcdefghijklmnopqrstuvwxyz_.")};
        taken.last = gv_smi_column_named(name);
        taken.has_known_column |= taken.last != NULL;
        at = name.end;
        if (gv_string_starts_with(at, " [")) {
            at += strcspn(at, "],\n");
            at += *at == ']';
        }
        if (!gv_string_starts_with(at, ", "))
            break;
    }
    taken.end = at;
    return taken;
}

/* Where the rows begin on a header's own line, or NULL. A name in the last column could end
 * anywhere, so such rows stay as they are. */
static const char *find_joined_rows(gv_span line, size_t *commas)
{
    for (const char *at = line.at; at < line.end; at++) {
        if (!islower((unsigned char)*at))
            continue;
        header found = take_header(at);
        bool ends_in_name = found.last && found.last->id == GV_PROP_NAME;
        *commas = found.commas;
        at = found.end;
        if (found.commas > 0 && found.has_known_column && *at == ' ' && !ends_in_name)
            return at;
    }
    return NULL;
}

/* The last cell of a row is a word and its unit, or something like "[Not Supported]". */
static const char *end_of_row(gv_span rest, size_t commas)
{
    static const char *const units[] = {" MiB", " MHz", " W", " %"};
    for (; commas > 0; commas--) {
        const char *comma = gv_span_find(rest, ", ");
        if (!comma)
            return rest.end;
        rest.at = comma + strlen(", ");
    }
    const char *end = rest.at + strcspn(rest.at, *rest.at == '[' ? "]\n" : " \n");
    for (size_t i = 0; i < GV_COUNT(units); i++) {
        if (gv_string_starts_with(end, units[i]))
            return end + strlen(units[i]);
    }
    return end + (*end == ']');
}

static void mend_line(gv_span line, gv_text *out)
{
    size_t commas;
    for (const char *end = find_joined_rows(line, &commas); end && end < line.end;
         end = end_of_row(line, commas)) {
        copy_without_group_marks((gv_span){line.at, end}, out);
        gv_text_add(out, "\n");
        line.at = end;
    }
    copy_without_group_marks(line, out);
}

void gv_smi_mend(const char *text, gv_text *out)
{
    for (gv_span line = gv_line_at(text);; line = gv_line_at(line.end + 1)) {
        if (gv_span_find(line, ", "))
            mend_line(line, out);
        else
            gv_text_append(out, line.at, (size_t)(line.end - line.at));
        if (!*line.end)
            return;
        gv_text_add(out, "\n");
    }
}
