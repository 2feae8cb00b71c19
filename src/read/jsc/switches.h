/* switches.h - the value by which `vmscope run` turns JavaScriptCore's log on. */
#ifndef VMS_READ_JSC_SWITCHES_H
#define VMS_READ_JSC_SWITCHES_H

/* The engine reads this as 1. People write 1 or true, so the spelling tells our log from one they asked for.
 */
#define VMS_OUR_JSC_LOG "basic"

#endif
