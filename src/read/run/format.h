/* format.h - what marks a folder as a saved run. docs/run.md gives the format. */
#ifndef VMS_READ_RUN_FORMAT_H
#define VMS_READ_RUN_FORMAT_H

#define VMS_RUN_MANIFEST "run.json"
#define VMS_RUN_VERSION_KEY "vmscope_run"

/* Raised only for a change that older releases would misread. New keys do not raise it. */
#define VMS_RUN_VERSION 1

#endif
