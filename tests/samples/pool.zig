const std = @import("std");
const page = @import("page.zig");

/// A pool.
pub const Pool = struct {
    size: Size,

    pub fn take(self: Pool) u8 {
        return page.next(self.size);
    }
};

test "takes one" {
    check();
}
