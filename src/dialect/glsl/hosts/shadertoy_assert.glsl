void st_assert(bool holds) {}
void st_assert(bool holds, int code) {}
