module Shop.Parser where

import qualified Data.Map as Map
import Shop.Token (Token)

-- | A parsed term.
data Term = Leaf Token | Pair Term Term

class Pretty a where
  pretty :: a -> String

instance Pretty Term where
  pretty term = render term

-- | Counts the leaves.
size :: Term
     -> Int
size (Leaf _) = 1
size (Pair a b) = add (size a) rest
  where
    rest = Map.size b

-- | How deep to go.
limit :: Int
limit = 10
