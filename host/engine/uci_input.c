#include "engine/uci_input.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

/* False if nothing has come yet. */
static bool read_more(uci_input *input, bool wait) {
    struct pollfd waiting = {input->descriptor, POLLIN, 0};
    if (poll(&waiting, 1, wait ? -1 : 0) <= 0)
        return false;
    memmove(input->bytes, input->bytes + input->start, input->end - input->start);
    input->end -= input->start;
    input->start = 0;
    char *fresh = input->bytes + input->end;
    ssize_t count = read(input->descriptor, fresh, LINE_MAX_BYTES - input->end);
    if (count <= 0) {
        input->has_ended = count == 0 || (errno != EINTR && errno != EAGAIN);
        if (input->has_ended && input->end > 0)
            input->bytes[input->end++] = '\n';
        return true;
    }
    for (ssize_t i = 0; i < count; i++)
        fresh[i] = (char)(fresh[i] == '\r' ? '\n' : fresh[i] == '\0' ? ' ' : fresh[i]);
    input->end += (size_t)count;
    return true;
}

input_event uci_input_next(uci_input *input, bool wait, char **line) {
    for (;;) {
        char *first = input->bytes + input->start;
        char *last = memchr(first, '\n', input->end - input->start);
        if (last) {
            *last = '\0';
            input->start += (size_t)(last - first) + 1;
            *line = first + text_mark_length(first);
            bool was_skipping = input->is_skipping;
            input->is_skipping = false;
            return was_skipping ? INPUT_TOO_LONG : INPUT_LINE;
        }
        if (input->has_ended)
            return INPUT_ENDED;
        if (input->end - input->start == LINE_MAX_BYTES) {
            input->is_skipping = true;
            input->start = input->end = 0;
        }
        if (!read_more(input, wait) && !wait)
            return INPUT_NONE_YET;
    }
}
