"""Text as people type and read it: styles, spellings, durations and dice."""
