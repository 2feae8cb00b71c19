/* advice.h - what to try for a finding on one runtime. The tables are read/RUNTIME/advice.c. */
#ifndef VMS_TIMELINE_ADVICE_H
#define VMS_TIMELINE_ADVICE_H

struct vms_advice {
    const char *finding;
    const char *text;
};

#endif
