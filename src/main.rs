fn main() -> std::process::ExitCode {
    companion::run_command_line()
}

// The stages build trees on one thread and free them on another, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
