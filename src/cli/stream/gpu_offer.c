#include "cli/stream/gpu_offer.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "cli/source.h"

static gv_status judge(gv_inventory *inventory, int device)
{
    if (!gv_inventory_select(inventory, device))
        return gv_fail(GV_ERROR_NO_GPU, "there is no GPU %d", device);
    if (gv_device_flag(&inventory->devices[0], GV_PROP_BUSY))
        return gv_fail(GV_ERROR_NO_GPU, "GPU %d is busy", device);
    return GV_OK;
}

static void *ask(void *context)
{
    cli_gpu_offer *offer = context;
    cli_source source = {0};
    double start = gv_clock_seconds();
    gv_status status = cli_source_read_live(offer->timeout_seconds, CLI_SOURCE_BUSY, &source);
    if (status == GV_OK)
        status = judge(&source.inventory, offer->device);
    if (status != GV_OK)
        gv_string_copy(offer->refusal, sizeof offer->refusal, gv_last_error());
    offer->seconds = gv_clock_seconds() - start;
    cli_source_close(&source);
    return NULL;
}

bool cli_gpu_offer_poll(cli_gpu_offer *offer, int device, double timeout_seconds)
{
    if (offer->pending) {
        offer->pending = pthread_tryjoin_np(offer->thread, NULL) != 0;
    } else {
        *offer = (cli_gpu_offer){.device = device, .timeout_seconds = timeout_seconds};
        offer->pending = pthread_create(&offer->thread, NULL, ask, offer) == 0;
        if (!offer->pending)
            gv_string_copy(offer->refusal, sizeof offer->refusal, "cannot start a thread");
    }
    return !offer->pending;
}

void cli_gpu_offer_cancel(cli_gpu_offer *offer)
{
    if (offer->pending)
        gv_interrupt_and_join(offer->thread);
    offer->pending = false;
}
