#include "server/cli/command.h"

#include "config/suggest.h"
#include "server/host/log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE_PREFIX "NPCD_"
#define END_OF_FLAGS "--"

enum { HELP_COLUMN = 28 };

typedef struct {
    const CliCommand *command;
    const FlagGroup *groups, *groups_end;
    ParsedLine *parsed;
} Parser;

ExitStatus command_misused(const CliCommand *command, const char *format, ...)
{
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_failure("%s\nSee 'npcd %s --help'.", text, command->name);
    return EXIT_USAGE;
}

void command_print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(value);
}

ExitStatus command_finish_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_DONE;
    log_failure("cannot write all of the results to standard output; is the disk full?");
    return EXIT_BAD_INPUT;
}

static void flag_of(const Field *field, char flag[MAX_FLAG_BYTES])
{
    snprintf(flag, MAX_FLAG_BYTES, "--%s", field->name);
    for (char *c = strchr(flag, '_'); c; c = strchr(c, '_'))
        *c = '-';
}

static void variable_of(const Field *field, char variable[MAX_FLAG_BYTES])
{
    snprintf(variable, MAX_FLAG_BYTES, VARIABLE_PREFIX "%s", field->name);
    for (char *c = variable; *c; c++)
        *c = (char)toupper(*c);
}

static bool has_short_flag(const CliCommand *command, const char *flag)
{
    return command->short_flag.spelling && strcmp(command->short_flag.stands_for, flag) == 0;
}

FlagWords command_describe_flag(const CliCommand *command, const FlagGroup *group, const Field *field)
{
    FlagWords words = {.initial = field->type == FIELD_BOOL ? NULL : field->initial};
    flag_of(field, words.flag);
    if (group->are_settings || group->has_variables)
        variable_of(field, words.variable);
    if (has_short_flag(command, words.flag))
        words.short_flag = command->short_flag.spelling;

    if (field->type == FIELD_CHOICE) {
        for (const char *const *choice = field->choices; *choice; choice++) {
            size_t used = strlen(words.value);
            snprintf(words.value + used, sizeof words.value - used, "%s%s", used > 0 ? "|" : "", *choice);
        }
    } else if (field->type != FIELD_BOOL) {
        const char *usual = field->type == FIELD_DURATION ? "TIME" : "N";
        snprintf(words.value, sizeof words.value, "%s", field->placeholder ? field->placeholder : usual);
    }
    return words;
}

static void print_flag(const CliCommand *command, const FlagGroup *group, const Field *field)
{
    FlagWords words = command_describe_flag(command, group, field);
    int width = words.short_flag ? printf("  %s, %s", words.short_flag, words.flag) : printf("  %s", words.flag);
    if (words.value[0])
        width += printf(" %s", words.value);

    printf("%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", field->help);
    if (words.initial)
        printf(" (%s)", words.initial);
    putchar('\n');
}

static void print_help(const Parser *parser)
{
    const CliCommand *command = parser->command;
    printf("Usage: npcd %s %s%s[OPTIONS]\n\n%s\n", command->name, command->operands, command->operands[0] ? " " : "",
           command->summary);
    for (const FlagGroup *group = parser->groups; group < parser->groups_end; group++) {
        printf("\n%s:\n", group->title);
        for (uint32_t i = 0; i < group->fields.count; i++)
            print_flag(command, group, &group->fields.items[i]);
    }
    printf("\nExample:\n  %s\n", command->example);
}

static bool set_value(const Parser *parser, const FlagGroup *group, const Field *field, const char *origin,
                      const char *text)
{
    Problem problem;
    if (!group->are_passed_on && !field_parse(field, text, group->target, &problem)) {
        command_misused(parser->command, "%s %s", origin, problem.text);
        return false;
    }
    if (group->are_settings || group->are_passed_on)
        ARRAY_PUSH(&parser->parsed->settings, ((Override){field, text}));
    return true;
}

static bool read_defaults_and_variables(const Parser *parser)
{
    for (const FlagGroup *group = parser->groups; group < parser->groups_end; group++) {
        fields_set_initial(group->fields, group->target);
        for (uint32_t i = 0; (group->are_settings || group->has_variables) && i < group->fields.count; i++) {
            char variable[MAX_FLAG_BYTES];
            variable_of(&group->fields.items[i], variable);
            const char *text = getenv(variable);
            if (text && text[0] && !set_value(parser, group, &group->fields.items[i], variable, text))
                return false;
        }
    }
    parser->parsed->variable_count = parser->parsed->settings.count;
    return true;
}

/* Names are compared without the prefix, which would make any two seem close. */
static void warn_if_misspelt(const char *name, const FlagGroup *groups, uint32_t group_count)
{
    Suggestion suggestion = {.unknown = name + strlen(VARIABLE_PREFIX)};
    for (const FlagGroup *group = groups; group < groups + group_count; group++) {
        for (uint32_t i = 0; (group->are_settings || group->has_variables) && i < group->fields.count; i++) {
            char variable[MAX_FLAG_BYTES];
            variable_of(&group->fields.items[i], variable);

            /* A secret has a variable of its own, besides that for its file. */
            size_t length = strlen(name);
            if (strncmp(variable, name, length) == 0 && (!variable[length] || strcmp(variable + length, "_FILE") == 0))
                return;
            suggestion_offer(&suggestion, variable + strlen(VARIABLE_PREFIX));
        }
    }
    if (suggestion.best[0])
        log_warning("the variable %s is not used; did you mean " VARIABLE_PREFIX "%s?", name, suggestion.best);
}

void command_warn_of_misspelt_variables(const FlagGroup *groups, uint32_t group_count)
{
    for (char **entry = environ; *entry; entry++) {
        char name[MAX_FLAG_BYTES];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        if (strncmp(name, VARIABLE_PREFIX, strlen(VARIABLE_PREFIX)) == 0)
            warn_if_misspelt(name, groups, group_count);
    }
}

static const Field *find_flag(const Parser *parser, const char *name, const FlagGroup **found_in)
{
    Suggestion suggestion = {.unknown = name};
    for (const FlagGroup *group = parser->groups; group < parser->groups_end; group++) {
        for (const Field *field = group->fields.items; field < group->fields.items + group->fields.count; field++) {
            char flag[MAX_FLAG_BYTES];
            flag_of(field, flag);
            bool is_short =
                has_short_flag(parser->command, flag) && strcmp(name, parser->command->short_flag.spelling) == 0;
            if (is_short || strcmp(name, flag) == 0) {
                *found_in = group;
                return field;
            }
            suggestion_offer(&suggestion, flag);
        }
    }
    command_misused(parser->command, "there is no option %s; %s", name, suggestion_advice(&suggestion));
    return NULL;
}

/* Reads "--flag value", "--flag=value" or a bare switch, and moves *index to its last word. */
static bool read_flag(const Parser *parser, const CommandLine *line, int *index)
{
    const char *word = line->words[*index];
    char name[MAX_FLAG_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const FlagGroup *group;
    const Field *field = find_flag(parser, name, &group);
    if (!field)
        return false;

    const char *equals = strchr(word, '=');
    if (equals || field->type == FIELD_BOOL)
        return set_value(parser, group, field, name, equals ? equals + 1 : "true");
    if (++*index < line->count && strncmp(line->words[*index], "--", 2) != 0)
        return set_value(parser, group, field, name, line->words[*index]);
    command_misused(parser->command, "%s needs a value: %s", name, field->help);
    return false;
}

static bool takes_another_operand(const Parser *parser)
{
    const char *operands = parser->command->operands;
    uint32_t most = operands[0] ? 1 + (strchr(operands, ' ') != NULL) : 0;
    return strstr(operands, "...") || parser->parsed->operand_count < most;
}

static bool read_words(const Parser *parser, const CommandLine *line)
{
    bool has_flags_ended = false;
    for (int i = 0; i < line->count; i++) {
        const char *word = line->words[i];
        if (!has_flags_ended && strcmp(word, END_OF_FLAGS) == 0) {
            has_flags_ended = true;
        } else if (!has_flags_ended && word[0] == '-') {
            if (!read_flag(parser, line, &i))
                return false;
        } else if (takes_another_operand(parser)) {
            line->words[parser->parsed->operand_count++] = line->words[i];
            parser->parsed->operand = line->words[0];
        } else {
            command_misused(parser->command, "'%s' is one word too many", word);
            return false;
        }
    }
    return true;
}

bool command_asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

bool command_parse(const CliCommand *command, const CommandLine *line, const FlagGroup *groups, uint32_t group_count,
                   ParsedLine *parsed, ExitStatus *status)
{
    *parsed = (ParsedLine){.operands = line->words};
    if (line->visitor) {
        line->visitor->visit(line->visitor->context, command, groups, group_count);
        *status = EXIT_DONE;
        return false;
    }

    Parser parser = {command, groups, groups + group_count, parsed};
    for (int i = 0; i < line->count && strcmp(line->words[i], END_OF_FLAGS) != 0; i++) {
        if (command_asks_for_help(line->words[i])) {
            print_help(&parser);
            *status = command_finish_output();
            return false;
        }
    }

    if (read_defaults_and_variables(&parser) && read_words(&parser, line))
        return true;
    free(parsed->settings.items);
    *status = EXIT_USAGE;
    return false;
}

void command_visit(const CliCommand *command, const CommandVisitor *visitor)
{
    command->run(&(CommandLine){.program = "npcd", .visitor = visitor});
}
