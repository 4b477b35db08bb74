/* The man page, in roff. */
#include "cli/manual/manual.h"

static void add_escaped(gv_text *out, const char *text)
{
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '.'  ? "\\&."
                                             : NULL;
        if (escape)
            gv_text_add(out, escape);
        else
            gv_text_append(out, text, 1);
    }
}

static void add_between(gv_text *out, const char *before, const char *text, const char *after)
{
    gv_text_add(out, before);
    add_escaped(out, text);
    gv_text_add(out, after);
}

static void add_option(gv_text *out, cli_option_use use)
{
    const cli_option *option = &cli_options[use.id];
    gv_text_add(out, ".TP\n");
    if (option->letter)
        gv_text_printf(out, "\\fB\\-%c\\fR, ", option->letter);
    add_between(out, "\\fB\\-\\-", option->name, "\\fR");
    if (option->value)
        add_between(out, " \\fI", option->value, "\\fR");
    add_between(out, "\n", cli_option_help(use), "\n");
}

static void add_command(gv_text *out, const cli_command *command)
{
    add_between(out, ".SS gpuvet ", command->name, " [OPTIONS]");
    if (command->operands)
        add_between(out, " ", command->operands, "");
    add_between(out, "\n", command->description, "\n");
    for (const cli_option_use *use = command->options; use->id != OPTION_NONE; use++)
        add_option(out, *use);
    for (const cli_example *example = command->examples; example->line; example++) {
        add_between(out, ".PP\n# ", example->meaning, "\n.br\n");
        add_between(out, "\\fB", example->line, "\\fR\n");
    }
}

void cli_manual_man(gv_text *out)
{
    gv_text_printf(out,
                   ".TH GPUVET 1 \"\" \"gpuvet %s\"\n.nh\n.ad l\n"
                   ".SH NAME\ngpuvet \\- identify, test and race an NVIDIA GPU\n"
                   ".SH SYNOPSIS\n\\fBgpuvet\\fR [\\fICOMMAND\\fR] [\\fIOPTIONS\\fR]\n",
                   gv_version());
    add_between(out, ".SH DESCRIPTION\n", cli_program_description, "\n.PP\n");
    add_escaped(out, "Results go to stdout and messages to stderr. A file named - is stdin or "
                     "stdout. Sizes take K, MiB or GB, and times ms, s, m or h.\n");
    gv_text_add(out, ".SH COMMANDS\n");
    for (size_t i = 0; cli_commands[i]; i++)
        add_command(out, cli_commands[i]);
    gv_text_add(out, ".SH EXIT STATUS\n"
                     ".TP\n0\nFine.\n"
                     ".TP\n1\nA finding is an error, or with \\fB\\-\\-strict\\fR a warning.\n"
                     ".TP\n2\nBad usage or input.\n"
                     ".TP\n3\nThe GPU is absent or busy, or a result is inconclusive.\n"
                     ".SH ENVIRONMENT\n"
                     ".TP\n\\fBNO_COLOR\\fR\nNo colour, even on a terminal.\n"
                     ".TP\n\\fBCUDA_VISIBLE_DEVICES\\fR\nThe GPUs that the driver shows.\n");
}
