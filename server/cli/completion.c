#include "server/cli/completion.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAME_BYTES = 128 };

typedef struct {
    const char *typed;
    char **before; /* the words between the command's name and the one being typed */
    int before_count;
    char name[MAX_NAME_BYTES]; /* of the command, with its action if it has one */
    bool has_answered;
} Completion;

typedef struct {
    const CliCommand *command;
    const FlagGroup *groups, *groups_end;
} Flags;

static void answer(Completion *completion, const char *kind)
{
    if (!completion->has_answered)
        puts(kind);
    completion->has_answered = true;
}

static void offer(Completion *completion, const char *word, const char *meaning)
{
    answer(completion, "words");
    if (strncmp(word, completion->typed, strlen(completion->typed)) == 0)
        printf("%s\t%s\n", word, meaning);
}

/* The flag that a word names, before any '='; or NULL. */
static const Field *find_flag(const Flags *flags, const char *word)
{
    char name[MAX_FLAG_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    for (const FlagGroup *group = flags->groups; group < flags->groups_end; group++) {
        for (uint32_t i = 0; i < group->fields.count; i++) {
            FlagWords words = command_describe_flag(flags->command, group, &group->fields.items[i]);
            if (texts_are_equal(name, words.flag) || texts_are_equal(name, words.short_flag))
                return &group->fields.items[i];
        }
    }
    return NULL;
}

static void offer_flags(Completion *completion, const Flags *flags)
{
    for (const FlagGroup *group = flags->groups; group < flags->groups_end; group++) {
        for (const Field *field = group->fields.items; field < group->fields.items + group->fields.count; field++)
            offer(completion, command_describe_flag(flags->command, group, field).flag, field->help);
    }
    offer(completion, "--help", "list the options, with an example");
}

static void offer_values(Completion *completion, const Field *field)
{
    if (field->type == FIELD_CHOICE) {
        for (const char *const *choice = field->choices; *choice; choice++)
            offer(completion, *choice, "");
    } else if (field->type == FIELD_BOOL) {
        offer(completion, "true", "");
        offer(completion, "false", "");
    } else if (texts_are_equal(field->placeholder, "FILE")) {
        answer(completion, "files");
    } else if (texts_are_equal(field->placeholder, "DIR")) {
        answer(completion, "folders");
    }
}

/* Help has a word for each operand. In lower case it lists the choices, and in capitals it says what kind of thing. */
static void offer_operand(Completion *completion, const char *operands, uint32_t place)
{
    static const char *const PATHS[] = {"FILE", "PATH", "WORLD", "LEVEL", "TREE"};
    char text[MAX_NAME_BYTES];
    snprintf(text, sizeof text, "%s", operands);
    char *rest = text;
    char *operand = strsep(&rest, " ");
    for (uint32_t i = 0; operand && i < place && !strstr(operand, "..."); i++)
        operand = strsep(&rest, " ");
    if (!operand)
        return;

    operand += operand[0] == '[';
    operand[strcspn(operand, "]")] = '\0';
    if (strcmp(operand, "DIR") == 0)
        answer(completion, "folders");
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        if (strncmp(operand, PATHS[i], strlen(PATHS[i])) == 0)
            answer(completion, "files");
    }
    while (operand && islower((unsigned char)operand[0]))
        offer(completion, strsep(&operand, "|"), "");
}

static void complete_arguments(Completion *completion, const Flags *flags)
{
    const Field *awaiting_value = NULL;
    uint32_t operand_count = 0;
    for (int i = 0; i < completion->before_count; i++) {
        const char *word = completion->before[i];
        operand_count += !awaiting_value && word[0] != '-';
        const Field *field = awaiting_value ? NULL : find_flag(flags, word);
        awaiting_value = field && field->type != FIELD_BOOL && !strchr(word, '=') ? field : NULL;
    }

    const char *typed = completion->typed;
    const Field *with_value = strchr(typed, '=') ? find_flag(flags, typed) : NULL;
    if (awaiting_value) {
        offer_values(completion, awaiting_value);
    } else if (with_value) {
        completion->typed = strchr(typed, '=') + 1;
        offer_values(completion, with_value);
    } else {
        if (typed[0] != '-')
            offer_operand(completion, flags->command->operands, operand_count);
        if (!completion->has_answered)
            offer_flags(completion, flags);
    }
}

static void visit_for_arguments(void *context, const CliCommand *command, const FlagGroup *groups, uint32_t count)
{
    Completion *completion = context;
    if (strcmp(command->name, completion->name) == 0)
        complete_arguments(completion, &(Flags){command, groups, groups + count});
}

static void visit_for_action(void *context, const CliCommand *command, const FlagGroup *groups, uint32_t count)
{
    (void)groups, (void)count;
    const char *space = strchr(command->name, ' ');
    if (space)
        offer(context, space + 1, command->summary);
}

/* The words start with the command's name, and there is at least one more. */
static void complete_command(Completion *completion, const CliCommand *command, const CommandLine *line)
{
    bool has_actions = strcmp(command->operands, ACTION_OPERAND) == 0;
    int name_words = has_actions ? 2 : 1;
    if (line->count == name_words) {
        command_visit(command, &(CommandVisitor){visit_for_action, completion});
        return;
    }
    snprintf(completion->name, sizeof completion->name, "%s%s%s", command->name, has_actions ? " " : "",
             has_actions ? line->words[1] : "");
    completion->before = line->words + name_words;
    completion->before_count = line->count - name_words - 1;
    command_visit(command, &(CommandVisitor){visit_for_arguments, completion});
}

ExitStatus completion_print(Commands commands, const CommandLine *line)
{
    Completion completion = {.typed = line->count > 0 ? line->words[line->count - 1] : ""};
    for (uint32_t i = 0; i < commands.count; i++) {
        const CliCommand *command = commands.items[i];
        if (line->count <= 1)
            offer(&completion, command->name, command->summary);
        else if (strcmp(line->words[0], command->name) == 0)
            complete_command(&completion, command, line);
    }
    if (line->count <= 1 && completion.typed[0] == '-') {
        offer(&completion, "--help", "list the commands");
        offer(&completion, "--version", "print the versions of npcd and its protocol");
    }
    answer(&completion, "words");
    return command_finish_output();
}
