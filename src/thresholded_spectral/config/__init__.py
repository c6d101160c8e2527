"""The config: its typed model, and how files and `--config` values become one."""
