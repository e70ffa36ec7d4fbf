/* The commands of npcd, and their flags. */
#pragma once

#include "config/content.h"
#include "server/sim/json_values.h"

#define LEVEL_OPTIONS_TITLE "Level options (also under level: in the world file, or as variables)"

#define SECRETS_TITLE "Secrets (also as variables, such as NPCD_TOKEN_SECRET_FILE)"

/* The operands of a command whose first word chooses an action, each with flags of its own. */
#define ACTION_OPERAND "ACTION"

enum { MAX_FLAG_BYTES = 64, MAX_FLAG_VALUE_BYTES = 256 };

typedef enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_USAGE = 2 } ExitStatus;

typedef struct CommandVisitor CommandVisitor;

typedef struct {
    const char *program; /* as it was called */
    int count;
    char **words;                  /* after the command's name */
    const CommandVisitor *visitor; /* if it is set, the command only shows this its flags */
} CommandLine;

/* Another spelling of a flag, such as "-o" for "--output". */
typedef struct {
    const char *spelling;
    const char *stands_for;
} ShortFlag;

typedef struct {
    const char *name;
    const char *operands; /* for help: a word for each of up to two, or ending in "..." if it takes any number */
    const char *summary;
    const char *example;
    ExitStatus (*run)(const CommandLine *line);
    ShortFlag short_flag; /* all zero if it has none */
} CliCommand;

typedef struct {
    const CliCommand *const *items;
    uint32_t count;
} Commands;

extern const CliCommand SERVE_COMMAND;
extern const CliCommand TRAIN_COMMAND;
extern const CliCommand BOTS_COMMAND;
extern const CliCommand BAKE_COMMAND;
extern const CliCommand PATH_COMMAND;
extern const CliCommand NEW_COMMAND;
extern const CliCommand TRACE_COMMAND;
extern const CliCommand CHECK_COMMAND;
extern const CliCommand DRAW_COMMAND;
extern const CliCommand PALETTE_COMMAND;
extern const CliCommand SCHEMA_COMMAND;
extern const CliCommand TEST_COMMAND;
extern const CliCommand REPLAY_COMMAND;
extern const CliCommand CTL_COMMAND;
extern const CliCommand TOKEN_COMMAND;
extern const CliCommand KEY_COMMAND;

/* A field called tick_rate is the flag --tick-rate, and if it is a setting, the variable NPCD_TICK_RATE. */
typedef struct {
    const char *title;
    Fields fields;
    void *target;
    bool are_settings;
    bool has_variables; /* though they are not settings */
    bool are_passed_on; /* they are listed among the settings as they were given, and checked by a server */
} FlagGroup;

typedef struct {
    const char *operand; /* the first; NULL if there is none */
    char **operands;     /* all of them, which are moved to the front of the line's words */
    uint32_t operand_count;
    ARRAY_OF(Override) settings; /* those that were given, in rising order of precedence */
    uint32_t variable_count;     /* how many of those, at the front, came from variables */
} ParsedLine;

/*
 * Fills the groups' targets, from defaults, variables and flags. After `--` every word is an operand. If it returns
 * true, free parsed->settings.items afterwards. If not, it has printed the help or an error, and the command should end
 * with *status.
 */
bool command_parse(const CliCommand *command, const CommandLine *line, const FlagGroup *groups, uint32_t group_count,
                   ParsedLine *parsed, ExitStatus *status);

bool command_asks_for_help(const char *word);

/* What it is given lasts only for the call. */
struct CommandVisitor {
    void (*visit)(void *context, const CliCommand *command, const FlagGroup *groups, uint32_t group_count);
    void *context;
};

/*
 * Shows the visitor a command, and then any actions of it under names such as "ctl pause". It runs the command as far
 * as command_parse, so no command may do anything before that.
 */
void command_visit(const CliCommand *command, const CommandVisitor *visitor);

/* A flag as users see it. */
typedef struct {
    char flag[MAX_FLAG_BYTES];
    char variable[MAX_FLAG_BYTES];    /* empty if it has none */
    char value[MAX_FLAG_VALUE_BYTES]; /* such as "FILE" or "y|z"; empty for a switch */
    const char *short_flag, *initial; /* each may be NULL */
} FlagWords;

FlagWords command_describe_flag(const CliCommand *command, const FlagGroup *group, const Field *field);

/* Of any variable that is nearly one of the groups'. Others may be for another command, or another program. */
void command_warn_of_misspelt_variables(const FlagGroup *groups, uint32_t group_count);

/* Says what is wrong and where to find help. */
ExitStatus command_misused(const CliCommand *command, const char *format, ...) PRINTF_LIKE(2, 3);

/* For a command whose result is what it has printed: done, unless some of that was lost, as on a full disk. */
ExitStatus command_finish_output(void);

/* Prints it on one line of standard output, and releases it. */
void command_print_json(json_t *value);
