/* format.h - what marks a folder as a saved run. docs/run.md gives the format. */
#ifndef VMS_READ_RUN_FORMAT_H
#define VMS_READ_RUN_FORMAT_H

#define VMS_RUN_MANIFEST "run.json"
#define VMS_RUN_VERSION_KEY "vmscope_run"

/* Beside it, or alone if vmscope was killed. Releases that do not know this file pass over it. */
#define VMS_RUN_PROCESSES "processes.json"
#define VMS_RUN_PROCESSES_KEY "vmscope_processes"

/* Added to the name of a log that could not be written in full, as the name of an empty file. */
#define VMS_LOST_SUFFIX ".lost"

/* In one run. Later ones are only counted. */
#define VMS_MAX_WATCHED 10000

/* Raised only for a change that older releases would misread. New keys do not raise it. */
#define VMS_RUN_VERSION 1

#endif
