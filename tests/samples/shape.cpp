#include "geo/shape.h"

namespace geo {

constexpr double kPi = 3.14;
using Points = std::vector<Point>;

// A closed outline.
template <typename T>
class Shape : public Drawable {
public:
    Shape() {}
    virtual double area() const;
    const T& first() const { return points_.front(); }
};

double Circle::area() const {
    auto box = new Box(radius_);
    return math::square(radius_) * kPi;
}

}  // namespace geo

geo::Circle::~Circle() {}

TEST(Circle, HasArea) {
    check();
}
