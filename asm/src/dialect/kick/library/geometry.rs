//! Vectors of three numbers, and the 4 by 4 matrices that move them.

use std::array::from_fn;

pub type Vector = [f64; 3];
/// By rows.
pub type Matrix = [[f64; 4]; 4];

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

pub fn cross(a: &Vector, b: &Vector) -> Vector {
    from_fn(|axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        a[next] * b[last] - a[last] * b[next]
    })
}

pub fn product(a: &Matrix, b: &Matrix) -> Matrix {
    a.map(|row| from_fn(|column| dot(&row, &b.map(|other| other[column]))))
}

pub fn transform(matrix: &Matrix, &[x, y, z]: &Vector) -> Vector {
    let [x, y, z, w] = matrix.map(|row| dot(&row, &[x, y, z, 1.0]));
    [x / w, y / w, z / w]
}

pub fn scaling([x, y, z]: Vector) -> Matrix {
    [[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0, 0.0, z, 0.0], [0.0, 0.0, 0.0, 1.0]]
}

pub fn translation([x, y, z]: Vector) -> Matrix {
    [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z], [0.0, 0.0, 0.0, 1.0]]
}

/// Turns about the x axis first, then about y, then about z.
pub fn rotation(angles: Vector) -> Matrix {
    let ([sx, sy, sz], [cx, cy, cz]) = (angles.map(libm::sin), angles.map(libm::cos));
    [
        [cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx, 0.0],
        [sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx, 0.0],
        [-sy, cy * sx, cy * cx, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ]
}

/// Projects from the origin on to the plane at this z.
pub fn perspective(z: f64) -> Matrix {
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0; 4], [0.0, 0.0, 1.0 / z, 0.0]]
}
