#include "base/setting.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char spaces[] = " \t\r\n";

const char *setting_text(const char *name)
{
    const char *text = secure_getenv(name);
    return text && text[strspn(text, spaces)] ? text : NULL;
}

gpc_status setting_flag(const char *name, bool fallback, bool *value)
{
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    *value = fallback;
    const char *text = setting_text(name);
    if (!text)
        return GPC_OK;

    const char *word = text + strspn(text, spaces);
    size_t length = strcspn(word, spaces);
    bool alone = !word[length + strspn(word + length, spaces)];
    for (size_t i = 0; alone && i < COUNT_OF(words); i++) {
        if (strlen(words[i]) == length && strncasecmp(word, words[i], length) == 0) {
            *value = i % 2;
            return GPC_OK;
        }
    }
    return error_set(GPC_ERROR_INVALID_ARGUMENT, "%s is \"%s\", and must be 1 or 0", name, text);
}
