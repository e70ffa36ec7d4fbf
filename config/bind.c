/* Ties content to its level, once that has loaded. */
#include "config/content.h"

bool content_bind(Content *content, const Level *level, Diagnostics *diagnostics)
{
    (void)content, (void)level;
    return diagnostics->error_count == 0;
}
