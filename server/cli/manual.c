#include "server/cli/manual.h"

#include <stdio.h>
#include <string.h>

static const char OPENING[] =
    ".ad l\n"
    ".nh\n"
    ".SH NAME\n"
    "npcd \\- run a game's NPCs and stream them to its clients\n"
    ".SH SYNOPSIS\n"
    ".B npcd\n"
    ".IR COMMAND \" [\" OPTIONS ]\n"
    ".br\n"
    ".B npcd\n"
    ".BR \\-\\-help \" | \" \\-\\-version \" | \" \\-\\-manual\n"
    ".br\n"
    ".B npcd \\-\\-complete\n"
    ".IR WORD ...\n"
    ".SH DESCRIPTION\n"
    "npcd owns a game's world and every non-player character in it.\n"
    "It ticks their AI at a fixed rate, and streams what changed to game clients over UDP.\n"
    ".PP\n"
    "Results go to standard output, and logs and errors to standard error.\n"
    "Where an option has a variable, the option wins over it, and both win over the world file.\n"
    "A variable that is empty counts as not set, unless it holds a secret.\n"
    ".PP\n"
    ".B \\-\\-manual\n"
    "prints the source of this page.\n"
    ".B \\-\\-complete\n"
    "is what the shells' completion calls.\n";

static const char CLOSING[] =
    ".SH SIGNALS\n"
    "These are for\n"
    ".BR \"npcd serve\" .\n"
    ".TP\n.B SIGHUP\n"
    "Reads the world's files and the secrets again, while players stay on.\n"
    ".TP\n.B SIGTERM\n"
    "Refuses joins, tells the players, waits for them for up to the drain time, saves, and exits with 0.\n"
    ".TP\n.B SIGINT\n"
    "The same with no wait. A second signal of either kind also ends the wait.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nThe input was bad, or a check failed.\n"
    ".TP\n.B 2\nWrong usage.\n"
    ".SH FILES\n"
    ".TP\n.I /etc/npcd/npcd.env\n"
    "The variables of npcd.service.\n"
    ".TP\n.I /var/lib/npcd\n"
    "Its checkpoints and flight recordings.\n"
    ".SH SEE ALSO\n"
    "The whole manual starts at\n"
    ".I share/doc/npcd/README.md\n"
    "under the prefix that npcd was installed to, such as\n"
    ".IR /usr .\n";

typedef struct {
    Fields fields;
    const char *command;
} PrintedGroup;

typedef struct {
    const CliCommand *command; /* whose section this is */
    ARRAY_OF(PrintedGroup) printed;
} Manual;

static void print_text(const char *text)
{
    for (const char *c = text; *c; c++) {
        bool starts_line = c == text || c[-1] == '\n';
        if (*c == '\\')
            fputs("\\e", stdout);
        else if (*c == '-')
            fputs("\\-", stdout);
        else if (*c == '\'')
            fputs("\\(aq", stdout);
        else if (*c == '`')
            fputs("\\(ga", stdout);
        else if (*c == '.' && starts_line)
            fputs("\\&.", stdout);
        else
            putchar(*c);
    }
}

static void print_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_text(text);
    fputs(after, stdout);
}

static void print_flag(const CliCommand *command, const FlagGroup *group, const Field *field)
{
    FlagWords words = command_describe_flag(command, group, field);
    puts(".TP");
    if (words.short_flag)
        print_between("\\fB", words.short_flag, "\\fR, ");
    print_between("\\fB", words.flag, "\\fR");
    if (words.value[0])
        print_between(" \\fI", words.value, "\\fR");
    print_between("\n", field->help, "\n");
    if (words.initial || words.variable[0])
        puts(".br");
    if (words.initial)
        print_between("Default: ", words.initial, ".\n");
    if (words.variable[0])
        print_between("Variable: \\fB", words.variable, "\\fR.\n");
}

/* The command under which these flags already are, or NULL. */
static const char *find_printed(const Manual *manual, Fields fields)
{
    for (uint32_t i = 0; i < manual->printed.count; i++) {
        const PrintedGroup *group = &manual->printed.items[i];
        if (group->fields.items == fields.items && group->fields.count == fields.count)
            return group->command;
    }
    return NULL;
}

static void print_group(Manual *manual, const CliCommand *command, const FlagGroup *group)
{
    bool is_action = command != manual->command;
    if (group->fields.count == 0 || (is_action && !group->are_passed_on))
        return;
    if (!is_action)
        print_between(".PP\n", group->title, ":\n");

    const char *earlier = is_action ? NULL : find_printed(manual, group->fields);
    if (earlier) {
        print_between("as for \\fBnpcd ", earlier, "\\fR.\n");
        return;
    }
    if (!is_action)
        ARRAY_PUSH(&manual->printed, ((PrintedGroup){group->fields, command->name}));
    for (uint32_t i = 0; i < group->fields.count; i++)
        print_flag(command, group, &group->fields.items[i]);
}

/* An action, such as `ctl pause`, lists only the flags that it does not share with its command. */
static void print_command(void *context, const CliCommand *command, const FlagGroup *groups, uint32_t group_count)
{
    Manual *manual = context;
    print_between(".SS \"npcd ", command->name, command->operands[0] ? " " : "");
    print_between("", command->operands, "\"\n");
    print_between("", command->summary, "\n");
    if (command == manual->command)
        print_between(".PP\n.RS\n", command->example, "\n.RE\n");
    for (uint32_t i = 0; i < group_count; i++)
        print_group(manual, command, &groups[i]);
}

ExitStatus manual_print(Commands commands)
{
    printf(".TH NPCD 1 \"\" \"npcd %s\" \"User Commands\"\n%s.SH COMMANDS\n", NPCD_VERSION, OPENING);
    for (uint32_t i = 0; i < commands.count; i++) {
        print_between(".TP 10\n.B ", commands.items[i]->name, "\n");
        print_between("", commands.items[i]->summary, "\n");
    }

    puts(".SH OPTIONS");
    Manual manual = {0};
    for (uint32_t i = 0; i < commands.count; i++) {
        manual.command = commands.items[i];
        command_visit(manual.command, &(CommandVisitor){print_command, &manual});
    }
    free(manual.printed.items);
    fputs(CLOSING, stdout);
    return command_finish_output();
}
