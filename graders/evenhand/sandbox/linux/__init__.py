"""Confinement by the Linux kernel: resource limits, Landlock and seccomp."""
