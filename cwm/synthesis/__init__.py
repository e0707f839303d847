"""Work with a language model: synthesis, judging and competence. `cwm check` never imports it."""
