/* MIG slices and vGPUs, which rightly report less than the board that they are cut from. */
#include "verify/rules/traits.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const gv_model *first_named(const gv_case *gpu, const char *name)
{
    return gv_catalog_next_named(gpu->judging->catalog, name, NULL);
}

/* "GRID T4-1Q", "NVIDIA A100-2-10C", "GRID M10-1B4" and "GRID K260Q". */
static bool is_vgpu_profile(const char *name)
{
    const char *dash = strrchr(name, '-');
    if (!dash)
        return gv_string_starts_with(name, "GRID K") && gv_string_ends_with(name, "Q");
    const char *series = dash + 1 + strspn(dash + 1, "0123456789");
    return series > dash + 1 && *series && strchr("ABCQ", *series) &&
           (!series[1] || (isdigit((unsigned char)series[1]) && !series[2]));
}

/* A cloud-gaming board that shows its guest a GeForce name. Without a PCI id to go by, it must
 * have the SMs of such a board. */
static const gv_model *board_behind_geforce_name(const gv_case *gpu, const gv_traits *traits)
{
    const gv_catalog *catalog = gpu->judging->catalog;
    for (const gv_model *alias = NULL;
         (alias = gv_catalog_next_named(catalog, gv_case_name(gpu), alias));) {
        if (alias->kind != GV_MODEL_VGPU || (traits->cc && traits->cc != alias->cc))
            continue;
        if (gv_model_applies(alias, traits->pci_id))
            return alias;
        for (size_t i = 0; i < catalog->count && !traits->pci_id && traits->cc; i++) {
            const gv_model *board = &catalog->rows[i];
            if (board->sm_count && board->sm_count == traits->sm_count && board->pci_ids.count &&
                gv_model_applies(alias, board->pci_ids.items[0]))
                return board;
        }
    }
    return NULL;
}

/* `end` is where the slice's part of the name begins. */
static const gv_model *board_named(const gv_case *gpu, const char *end)
{
    static const char *const brands[] = {"", "Tesla ", "Quadro "};
    const char *name = gv_case_name(gpu);
    const gv_model *board = NULL;
    if (gv_string_starts_with(name, "GRID ") && end > name + strlen("GRID "))
        name += strlen("GRID ");
    for (size_t i = 0; i < GV_COUNT(brands) && !board; i++) {
        gv_text full = {0};
        gv_text_printf(&full, "%s%.*s", brands[i], (int)(end - name), name);
        board = first_named(gpu, gv_text_string(&full));
        gv_text_free(&full);
    }
    return board;
}

static const gv_model *board_with_id(const gv_catalog *catalog, int pci_id)
{
    for (const gv_model *row = catalog->rows; row < catalog->rows + catalog->count; row++) {
        if (row->kind == GV_MODEL_BOARD && gv_int_list_has(&row->pci_ids, pci_id))
            return row;
    }
    return NULL;
}

static void add_share(gv_case *gpu, const gv_traits *traits, gv_finding *finding)
{
    const gv_model *board = gpu->model;
    double board_bytes = board && board->memory_mib.count
                             ? (double)board->memory_mib.items[0] * GV_MIB
                             : gv_case_claim(gpu, GV_PROP_BOARD_MEMORY_BYTES);
    double memory_share = fmin(traits->memory_bytes, board_bytes) / board_bytes;
    json_t *share = gv_json_child_object(gpu->entry, "partition");
    if (board && board->sm_count && traits->sm_count) {
        gv_json_set_number(share, "sm_share", (double)traits->sm_count / board->sm_count);
        gv_finding_evidence(finding, "%d of %d SMs", traits->sm_count, board->sm_count);
    }
    if (traits->memory_bytes > 0 && board_bytes > 0) {
        gv_json_set_number(share, "memory_share", memory_share);
        gv_finding_evidence(finding, "%s of %s, %.0f%% of the memory",
                            gv_format_bytes(traits->memory_bytes).text,
                            gv_format_bytes(board_bytes).text, 100 * memory_share);
    }
}

bool gv_rule_partition(gv_case *gpu, const gv_traits *traits)
{
    const char *name = gv_case_name(gpu), *end = strstr(name, " MIG ");
    const gv_model *disguised = board_behind_geforce_name(gpu, traits);
    bool mig = end || gv_device_flag(&gpu->claims, GV_PROP_MIG_ENABLED);
    bool profile = !end && is_vgpu_profile(name) && !first_named(gpu, name);
    if (!mig && !profile && !disguised &&
        gv_case_claim(gpu, GV_PROP_VIRTUALIZATION) != GV_VIRTUALIZATION_VGPU)
        return false;

    end = end ? end : profile ? strchrnul(name, '-') : strchr(name, '\0');
    const gv_model *board = board_with_id(gpu->judging->catalog, traits->pci_id);
    const gv_model *named = disguised ? disguised : board_named(gpu, end);
    bool is_believable = !named || !traits->cc || named->cc == traits->cc;
    gpu->identity = GV_IDENTITY_PARTITION;
    gpu->model = board ? board : named;
    gv_json_set_text(gv_json_child_object(gpu->entry, "partition"), "kind", mig ? "mig" : "vgpu");
    gv_finding *finding =
        is_believable || !strstr(name, " MIG ")
            ? gv_case_note(gpu, "identity-partition", "it is %s of %s, not a whole GPU",
                           mig ? "a MIG slice" : "a virtual share",
                           gpu->model ? gpu->model->name : "a larger board")
            : gv_case_mismatch(gpu, "identity-mismatch",
                               "it is a MIG slice of capability %s, but every %s has %s",
                               gv_cc_format(traits->cc).text, named->name,
                               gv_cc_format(named->cc).text);
    add_share(gpu, traits, finding);
    return true;
}
