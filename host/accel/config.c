#include "accel/config.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

static const char *const kind_names[ACCEL_KINDS] = {"none", "model", "sim", "usb"};

const char *accel_kind_name(accel_kind kind) {
    return kind_names[kind];
}

status accel_kind_parse(const char *name, accel_kind *kind, error_message *error) {
    int index = text_index_of(name, kind_names, ACCEL_KINDS);
    if (index == ACCEL_KINDS)
        return error_set(error, STATUS_BAD_INPUT,
                         "unknown accelerator '%.40s': choose none, model, sim or usb", name);
    *kind = (accel_kind)index;
    return STATUS_OK;
}

bool accel_trace_is_vcd(const char *path) {
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcasecmp(extension, ".vcd") == 0;
}
