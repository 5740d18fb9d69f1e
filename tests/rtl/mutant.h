/* Which of the faults that mutate.py plants is switched on; -1 for none. The RTL reads it. */
#pragma once

extern int active_mutant;
