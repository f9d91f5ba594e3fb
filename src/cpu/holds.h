/* The loader keeps a library loaded while another object is bound to it, even one that does not
   name it as needed. It cannot know of the references that it bound to us instead, so we keep such
   a library with a handle of our own. */
#ifndef SHUNTBLAS_CPU_HOLDS_H
#define SHUNTBLAS_CPU_HOLDS_H

/* Before this handle is closed. */
void holds_take(const void *handle);

/* Afterwards: closes our handles whose importers have gone. */
void holds_release(int (*close_handle)(void *));

#endif
