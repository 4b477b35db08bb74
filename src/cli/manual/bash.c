/* Completion for bash. It needs nothing from the bash-completion package. */
#include "cli/manual/manual.h"

/* Sets the function's `words` and `paths`. */
static void add_offer(gv_text *out, const char *value)
{
    cli_completion completion = cli_completion_of(value);
    gv_text_add(out, "words='");
    cli_manual_add_choices(out, value);
    gv_text_printf(out, "' paths=%s",
                   completion == CLI_COMPLETE_FILE     ? "-f"
                   : completion == CLI_COMPLETE_FOLDER ? "-d"
                                                       : "''");
}

static void add_command(gv_text *out, const cli_command *command)
{
    for (const cli_option_use *use = command->options; use->id != OPTION_NONE; use++) {
        const cli_option *option = &cli_options[use->id];
        if (!option->value)
            continue;
        gv_text_printf(out, "    %s,--%s,*", command->name, option->name);
        if (option->letter)
            gv_text_printf(out, " | %s,-%c,*", command->name, option->letter);
        gv_text_add(out, ") ");
        add_offer(out, option->value);
        gv_text_add(out, " ;;\n");
    }
    gv_text_printf(out, "    %s,*,-*) words='--help", command->name);
    for (const cli_option_use *use = command->options; use->id != OPTION_NONE; use++)
        gv_text_printf(out, " --%s", cli_options[use->id].name);
    gv_text_printf(out, "' ;;\n    %s,*) ", command->name);
    add_offer(out, command->operands);
    gv_text_add(out, " ;;\n");
}

void cli_manual_bash(gv_text *out)
{
    gv_text_add(out, "# shellcheck shell=bash\n"
                     "_gpuvet() {\n"
                     "    local command=${COMP_WORDS[1]} option=$3 words='' paths='' path\n"
                     "    [[ $3 == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
                     "    [[ $command == -* ]] && command=check\n"
                     "    [[ $COMP_CWORD == 1 && $2 != -* ]] && command=help\n"
                     "    case $command,$option,$2 in\n"
                     "    help,*) words='");
    for (size_t i = 0; cli_commands[i]; i++)
        gv_text_printf(out, "%s ", cli_commands[i]->name);
    gv_text_add(out, "help' ;;\n");
    for (size_t i = 0; cli_commands[i]; i++)
        add_command(out, cli_commands[i]);
    gv_text_add(out, "    esac\n"
                     "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
                     "    [[ $paths ]] || return 0\n"
                     "    compopt -o filenames 2>/dev/null\n"
                     "    while IFS= read -r path; do COMPREPLY+=(\"$path\"); done \\\n"
                     "        < <(compgen \"$paths\" -- \"$2\")\n"
                     "}\n"
                     "complete -F _gpuvet gpuvet\n");
}
