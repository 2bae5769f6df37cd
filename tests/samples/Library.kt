package com.shop.library

import com.shop.model.Book
import com.shop.util.*

const val SHELVES = 12

/** Lends books. */
@Singleton
class Library(val store: Store) : Service() {
    val open = true

    @Throws
    fun lend(
        book: Book,
    ): Loan {
        val due = today()
        return store.save(due)
    }
}

object Catalog {
    fun size() = 0
}

fun Book.isLate(): Boolean = false

typealias Shelf = List<Book>
