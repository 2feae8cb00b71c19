/* switch.h - how to turn a runtime's log on. The tables are read/RUNTIME/switches.c. */
#ifndef VMS_TIMELINE_SWITCH_H
#define VMS_TIMELINE_SWITCH_H

struct vms_switch {
    const char *variable;
    const char *value;
};

#endif
