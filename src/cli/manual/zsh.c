/* Completion for zsh. */
#include "cli/manual/manual.h"

#include <string.h>

/* Within single quotes and a specification of _arguments. */
static void add_escaped(gv_text *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            gv_text_add(out, "'\\'");
        else if (strchr("[]:\\", *text))
            gv_text_add(out, "\\");
        gv_text_append(out, text, 1);
    }
}

/* The action is code in braces, the one form that can offer both words and paths. */
static void add_action(gv_text *out, const char *value)
{
    cli_completion completion = cli_completion_of(value);
    gv_text_add(out, ":");
    add_escaped(out, value);
    gv_text_add(out, ":{compadd -- ");
    cli_manual_add_choices(out, value);
    gv_text_add(out, completion == CLI_COMPLETE_FILE     ? "; _files}"
                     : completion == CLI_COMPLETE_FOLDER ? "; _files -/}"
                                                         : "}");
}

/* "+" and "=" let the value share the option's word. */
static void add_option(gv_text *out, cli_option_use use)
{
    const cli_option *option = &cli_options[use.id];
    const char *equals = option->value ? "=" : "";
    gv_text_add(out, " \\\n        '*'");
    if (option->letter)
        gv_text_printf(out, "{-%c%s,--%s%s}'[", option->letter, option->value ? "+" : "",
                       option->name, equals);
    else
        gv_text_printf(out, "--%s%s'[", option->name, equals);
    add_escaped(out, cli_option_help(use));
    gv_text_add(out, "]");
    if (option->value)
        add_action(out, option->value);
    gv_text_add(out, "'");
}

static void add_command(gv_text *out, const cli_command *command)
{
    gv_text_printf(out, "%s)\n    _arguments -S", command->name);
    for (const cli_option_use *use = command->options; use->id != OPTION_NONE; use++)
        add_option(out, *use);
    add_option(out, (cli_option_use){.id = OPTION_HELP});
    if (command->operands) {
        gv_text_add(out, " \\\n        '*");
        add_action(out, command->operands);
        gv_text_add(out, "'");
    }
    gv_text_add(out, "\n    ;;\n");
}

void cli_manual_zsh(gv_text *out)
{
    gv_text_add(out, "#compdef gpuvet\n"
                     "local command=check\n"
                     "local -a commands=(\n");
    for (size_t i = 0; cli_commands[i]; i++) {
        gv_text_printf(out, "    '%s:", cli_commands[i]->name);
        add_escaped(out, cli_commands[i]->summary);
        gv_text_add(out, "'\n");
    }
    gv_text_add(out, ")\n"
                     "if [[ $words[2] != -* ]]; then\n"
                     "    if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then\n"
                     "        _describe command commands\n"
                     "        return\n"
                     "    fi\n"
                     "    command=$words[2]\n"
                     "    shift words\n"
                     "    (( CURRENT-- ))\n"
                     "fi\n"
                     "case $command in\n");
    for (size_t i = 0; cli_commands[i]; i++)
        add_command(out, cli_commands[i]);
    gv_text_add(out, "esac\n");
}
