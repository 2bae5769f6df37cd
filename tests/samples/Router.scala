package shop.http

import shop.model.Order
import shop.util.{Clock, Log => Logger}

/** Routes requests. */
@deprecated
class Router(clock: Clock) extends Handler {
  val limit = 10

  def route(
      order: Order
  ): Reply = {
    val now = clock.read()
    new Reply(render(now))
  }
}

trait Handler {
  def close(): Unit
}

object Router {
  type Routes = List[Router]
}
