//! Hands freed memory back to the system.

/// Call after dropping a machine or its history. The GNU allocator keeps what a thread has freed for
/// that thread alone, so that without this each project opened would add hundreds of megabytes.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is its declaration in malloc.h. It takes any number, on any thread.
        #[expect(unsafe_code, reason = "the standard library has no way to ask for this")]
        unsafe extern "C" {
            safe fn malloc_trim(padding: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
