"""An assignment packed for GitHub or Gradescope, together with Evenhand itself."""
