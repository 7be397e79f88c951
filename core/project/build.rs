fn main() {
    // The examples are built into the program, and Cargo cannot see that by itself.
    println!("cargo::rerun-if-changed=../../examples");
}
