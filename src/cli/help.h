/* --help, drawn from the command and option tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

gv_status cli_help_program(void);
gv_status cli_help_command(const cli_command *command);

#endif
