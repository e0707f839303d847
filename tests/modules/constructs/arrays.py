import copy

import numpy as np

LINES = np.array([[0, 1, 2], [3, 4, 5], [0, 3, 5]])
WEIGHTS = np.array([[1, 2, 3], [-1, 0, 1]], dtype=np.int16)
STEPS = {1: (0, 1), 2: (1, 0), -1: (0, -1)}


def _grid(xs, dtype=np.int8):
    return np.array((xs + [1, 0, 2, 0, 0, 1])[:6], dtype=dtype).reshape(2, 3)


def case_making(xs):
    n = xs[0] % 3
    return np.zeros((2, n)), np.ones(n, bool), np.full((1, 2), xs[1]), np.arange(n, 5, 2), np.eye(2, dtype="int8")


def case_from_lists(xs):
    return np.array(xs), np.array([[xs[0], 1], xs[1:3]], np.float32), np.array([(x, x > 0) for x in xs[:2]])


def case_from_arrays(xs):
    grid = _grid(xs)
    return np.array([grid[1], grid[0]]), np.zeros_like(grid), np.full_like(grid[0], 2), np.asarray(grid) , grid.astype(bool)


def case_indices(xs):
    grid = _grid(xs)
    return grid[xs[0], xs[1]], grid[xs[0]][-1], grid[np.int64(1)], grid[(0, 1)], xs[grid[0, 0]], grid[..., 0]


def case_slices(xs):
    grid = _grid(xs)
    return grid[:, xs[0] :], grid[::-1, : xs[1] : 2], grid[:, xs[2] % 3], grid[None, 0], grid[5:].shape


def case_a_slice_is_a_view(xs):
    grid = _grid(xs)
    row, column, flat = grid[0], grid.T[1], grid.ravel()
    row[1:] = xs[0]
    column += 1
    flat[-1] = 9
    grid.flatten()[0] = 50
    grid.reshape(3, -1)[2, 0] *= 2
    return grid, row, column


def case_overlapping_stores(xs):
    cells = np.array(xs, dtype=int)
    cells[1:] = cells[:-1]
    cells[:] = cells[::-1]
    grid = _grid(xs)
    grid[:, :2] = np.rot90(grid[:, :2])
    grid[0] = [xs[0], 1, 2]
    return cells, grid


def case_masks(xs):
    grid = _grid(xs)
    picked = grid[grid > 0]
    grid[grid == xs[0]] = -1
    grid[1, grid[0] > 1] += 2
    return picked, grid, grid[grid[:, 0] != 0]


def case_arrays_as_indices(xs):
    grid = _grid(xs)
    grid[[0, 1], [xs[0] % 3, 0]] = [7, 8]
    return grid.ravel()[LINES], grid[:, [2, 0]], grid[np.where(grid > 1)], grid[0][xs[:2]]


def case_wrapping(xs):
    grid = _grid(xs)
    return grid * 100, grid - np.int8(127), (grid * 1000.0).astype(int).astype(np.uint8), -grid.astype(np.uint8), grid << 6


def case_promotion(xs):
    grid = _grid(xs)
    return grid + WEIGHTS, grid / 4, grid[0] * np.float32(0.1), (grid > 0) + (grid < 0), (grid > 0) * 2, grid[:, :1] % 3 - grid[0]


def case_scalars(xs):
    a, b = _grid(xs)[0, :2]
    return a + b, a * 0.5, a // 2, a % 3, a**2, -a, abs(b), a < b, a != 1000, ~(a > 0), True + a, a == None, a != "x"


def case_scalars_as_plain_values(xs):
    a, half = np.int64(xs[0]), np.float64(xs[1] / 2)
    return int(a), float(a), a.item(), bool(a), round(half), int(half), [0] * (a % 3), list(range(a)), isinstance(half, float), isinstance(a, int)


def case_scalars_as_text(xs):
    a = np.int8(xs[0])
    return str(a), f"{a},{a + 1:02d}", repr(a), str((a, 1)), str(a > 0), str(np.float32(a) / 4)


def case_scalars_as_keys(xs):
    cells = np.array(xs, dtype=int)
    seen, counts = set(cells), {}
    for cell in cells:
        counts[cell] = counts.get(int(cell), 0) + 1
    return list(seen), 2 in seen, np.int8(2) in {1, 2}, counts, STEPS.get(cells[0]), (cells[0], 1) in {(1, 1), (2, 1)}


def case_totals(xs):
    grid = _grid(xs)
    return grid.sum(), np.sum(grid > 0, axis=0), grid.sum(axis=-1), np.trace(grid), np.count_nonzero(grid), np.prod(grid[0]), sum(grid[0]), grid.astype(np.uint8).sum()


def case_float_totals(xs):
    grid = _grid(xs, float)
    return grid.sum(), np.mean(grid[:, :2]), np.cumsum(grid), np.dot(grid[0], abs(grid[1]) + 1), np.diff(grid), np.abs(grid).max()


def case_tests(xs):
    grid = _grid(xs)
    return grid.all(), np.any(grid == 7), np.all(grid > 0, axis=1), 3 in grid, np.array_equal(grid[0], xs), np.isin(grid, [1, 2])


def case_extremes(xs):
    grid = _grid(xs)
    return grid.max(), np.min(grid, axis=0), np.argmax(grid), grid.argmin(1), np.unravel_index(grid.argmax(), grid.shape), max(grid[0])


def case_limits(xs):
    grid = _grid(xs)
    return np.clip(grid, 0, 2), np.clip(xs[0], 0, 2), np.sign(grid), np.maximum(grid[0], grid[1]), np.logical_and(grid, grid > 1)


def case_finding(xs):
    grid = _grid(xs)
    return np.where(grid > 0), np.argwhere(grid == 0), np.flatnonzero(grid), np.where(grid > 1, grid, -1), grid[0].nonzero()


def case_iteration(xs):
    grid = _grid(xs)
    pairs = [(int(r), c) for r, c in np.argwhere(grid > 0)]
    return pairs, list(zip(*np.where(grid < 1))), [tuple(row) for row in grid], list(grid.flat), list(reversed(grid[0]))


def case_enumeration(xs):
    grid = _grid(xs)
    grid.flat[xs[0]] = 4
    return list(np.ndindex(2, xs[1] % 3)), [cell for _, cell in np.ndenumerate(grid)], dict(enumerate(grid[1])), grid.item(1, 2)


def case_turning(xs):
    grid = _grid(xs)
    return np.fliplr(grid), np.flipud(grid), np.rot90(grid, xs[0]), np.diag(grid, xs[1]), grid.T.diagonal(), np.flip(grid)


def case_rolling(xs):
    grid = _grid(xs)
    return np.roll(grid, xs[0]), np.roll(grid, -1, axis=1), (grid.T > 0).ravel(), grid.reshape(1, 2, 3).transpose(2, 0, 1)


def case_joining(xs):
    grid = _grid(xs)
    return np.append(grid, xs[0]), np.concatenate([grid[0], [xs[0]], grid[1]]).astype(np.float32), np.vstack([grid, grid[0]])


def case_stacking(xs):
    grid = _grid(xs)
    return np.stack([grid == 1, grid == 2], axis=-1), np.hstack((grid, grid)), np.stack([grid[i] for i in range(xs[0] % 2 + 1)])


def case_sorting(xs):
    cells = np.array(xs, dtype=np.int32)
    return np.sort(cells), np.unique(cells, return_counts=True), np.bincount(abs(cells) + 0 if xs else [0], minlength=3), sorted(cells)


def case_copies(xs):
    grid = _grid(xs)
    copies = [grid.copy(), np.copy(grid), copy.deepcopy({"grid": grid})["grid"], copy.copy(grid)]
    grid.fill(3)
    return copies, grid, grid.tolist(), len(grid), grid.size, grid.ndim, grid.dtype == np.int8, type(grid) is np.ndarray


def case_bytes_as_keys(xs):
    grid = _grid(xs, np.int16)
    seen = {grid.tobytes(): 1, grid[::-1].tobytes(): 2}
    return len(seen), seen[grid.tobytes()], hash(grid.tobytes()) % 1000, len(grid.tobytes())


def case_an_index_error_can_be_caught(xs):
    try:
        return _grid(xs)[xs[0], xs[1]], np.argwhere(_grid(xs) == 7)[0]
    except IndexError:
        return None


def case_resizing(xs):
    row = _grid(xs)[0]
    return np.tile(row, 2), np.repeat(row, xs[0] % 3), np.pad(_grid(xs), 1, constant_values=-1), np.delete(row, xs[1] % 3), np.insert(row, -1, xs[0])


def case_axes(xs):
    grid = _grid(xs)
    grid[[0, 1]] = grid[[1, 0]]
    np.fill_diagonal(grid, xs[0])
    return np.expand_dims(grid, 1), grid.swapaxes(0, -1), np.column_stack(np.where(grid > 0)), np.empty((0, 2))


def case_more_arithmetic(xs):
    grid = _grid(xs)
    return grid @ WEIGHTS[0], grid.sum(dtype=np.int32), np.square(grid), np.floor(grid / 2), np.ceil(grid / 3), np.sqrt(abs(grid) / 4)


def case_mixed_dtypes(xs):
    row = _grid(xs)[0]
    return np.append(row.astype(np.uint8), row), np.argsort(row, kind="stable"), np.setdiff1d(np.arange(4), row), "%d:%s" % (row[0], row[1])

