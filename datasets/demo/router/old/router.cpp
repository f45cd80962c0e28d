// Parses made-up requests and sends each to the handler with the longest matching prefix.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define OUT_OF_LINE __attribute__((noinline))

namespace http {

struct BadRequest {
    int position;
};

enum class Method { Get, Post, Delete };

struct Request {
    Method method;
    const char *path;
    int length;
    int id;
};

class Parser {
public:
    explicit Parser(const char *text) : start(text), at(text) {}

    OUT_OF_LINE Request parse() {
        Request request{read_method(), at, 0, 0};
        while (*at && *at != '?')
            at++;
        request.length = at - request.path;
        if (*at == '?') {
            at++;
            request.id = read_number();
        }
        return request;
    }

private:
    OUT_OF_LINE bool accept(const char *word) {
        const char *next = at;
        for (; *word; word++, next++)
            if (*next != *word)
                return false;
        at = next;
        return true;
    }

    OUT_OF_LINE Method read_method() {
        if (accept("GET "))
            return Method::Get;
        if (accept("POST "))
            return Method::Post;
        if (accept("DELETE "))
            return Method::Delete;
        throw BadRequest{int(at - start)};
    }

    OUT_OF_LINE int read_number() {
        int number = 0;
        for (; *at >= '0' && *at <= '9'; at++)
            number = number * 10 + (*at - '0');
        return number;
    }

    const char *start, *at;
};

} // namespace http

namespace store {

template <typename Key, int Size> class RecentCache {
public:
    OUT_OF_LINE bool touch(Key key) {
        for (int i = 0; i < filled; i++) {
            if (keys[i] == key) {
                for (; i > 0; i--)
                    keys[i] = keys[i - 1];
                keys[0] = key;
                return true;
            }
        }
        if (filled < Size)
            filled++;
        keys[filled - 1] = key;
        return false;
    }

private:
    Key keys[Size];
    int filled = 0;
};

} // namespace store

namespace service {

struct Handler {
    virtual int handle(const http::Request &request) = 0;
};

struct UserHandler : Handler {
    int handle(const http::Request &request) override {
        if (request.method == http::Method::Delete)
            return 403;
        return cache.touch(request.id % 24) ? 304 : 200;
    }
    store::RecentCache<int, 16> cache;
};

struct SearchHandler : Handler {
    OUT_OF_LINE long score(const http::Request &request) const {
        long total = request.id % 5;
        for (int i = 0; i < request.length; i++)
            total = request.path[i] == '/' ? total * 3 : total + request.path[i];
        return total;
    }
    int handle(const http::Request &request) override { return cache.touch(score(request)) ? 304 : 200; }
    store::RecentCache<long, 8> cache;
};

struct HealthHandler : Handler {
    int handle(const http::Request &request) override { return request.method == http::Method::Get ? 204 : 405; }
};

struct Route {
    const char *prefix;
    Handler *handler;
    OUT_OF_LINE bool operator<(const Route &other) const { return std::strlen(prefix) < std::strlen(other.prefix); }
};

OUT_OF_LINE int dispatch(const Route *routes, int count, const http::Request &request) {
    const Route *best = nullptr;
    for (const Route *route = routes; route != routes + count; route++)
        if (!std::strncmp(route->prefix, request.path, std::strlen(route->prefix)) && (!best || *best < *route))
            best = route;
    return best ? best->handler->handle(request) : 404;
}

} // namespace service

int main(int argc, char **argv) {
    static const char *const requests[] = {
        "GET /users", "GET /users", "GET /users/search", "POST /users", "GET /search/images",
        "GET /users", "GET /health", "DELETE /users", "GET /search", "GET /missing", "GET /users",
    };
    service::UserHandler users;
    service::SearchHandler search;
    service::HealthHandler health;
    const service::Route routes[] = {
        {"/users", &users}, {"/users/search", &search}, {"/search", &search}, {"/health", &health}};
    long total = 0;
    unsigned seed = 1;
    for (int round = argc > 1 ? std::atoi(argv[1]) : 40000; round > 0; round--) {
        seed = seed * 1103515245 + 12345;
        char line[64];
        std::snprintf(line, sizeof line, "%s?%u", round % 997 ? requests[(seed >> 16) % 11] : "BREW /pot", seed >> 20);
        try {
            total += service::dispatch(routes, 4, http::Parser(line).parse());
        } catch (const http::BadRequest &error) {
            total += 400 + error.position;
        }
    }
    std::printf("%ld\n", total);
}
